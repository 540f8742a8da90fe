"""Results laid out as the rows of one table. A document's own cells are made once, however many items it has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from pathlib import PurePath
from typing import Generic, NamedTuple, TypeVar

from core.export.profile import KeysByTemplate, Profile, Shows
from core.export.styles import styler
from core.schema import Key, Kind, Result, Value

Cell = TypeVar("Cell")
# Makes a cell of a text that is not empty, given whether a person typed it.
WriteCell = Callable[[str, bool], Cell]
# How a file format writes the cells of the column at some position, for values of some kind.
Cells = Callable[[int, Kind], WriteCell[Cell]]

_BETWEEN = " | "  # between the values that share a cell
_TYPED = "Typed by hand"


def page_range(pages: Sequence[int] | None) -> str:
    """Counted from 1, as a person does."""
    if not pages:
        return ""
    if len(pages) > 1 and list(pages) == list(range(pages[0], pages[-1] + 1)):
        return f"{pages[0] + 1} to {pages[-1] + 1}"  # Excel would take "3-4" for a date
    return ", ".join(str(page + 1) for page in pages)


_ABOUT: dict[Shows, Callable[[Result], str | None]] = {
    "source": attrgetter("source"),
    "file": lambda result: PurePath(result.source).name,
    "status": attrgetter("status"),
    "template": attrgetter("template"),
    "pages": lambda result: page_range(result.pages),
}


class _Slot(NamedTuple, Generic[Cell]):
    """A column that one field fills."""

    at: int
    pick: Callable[[Value], str | None]
    write: WriteCell[Cell]
    write_several: Callable[[Sequence[Value]], Cell | None]


class Table(Generic[Cell]):
    def __init__(self, templates: KeysByTemplate, profile: Profile, cells: Cells[Cell]) -> None:
        self.header = [column.title for column in profile.columns]
        self._templates, self._profile, self._cells = templates, profile, cells
        self._plans: dict[str | None, _Plan[Cell]] = {}

    def rows(self, result: Result) -> list[list[Cell | None]]:
        """At least one, so that a document that failed or has no items is still accounted for."""
        if (plan := self._plans.get(result.template)) is None:
            keys = keys_of(self._templates, result.template)
            plan = self._plans[result.template] = _Plan(keys, result.template, self._profile, self._cells)
        return plan.rows(result)


def keys_of(templates: KeysByTemplate, name: str | None) -> Sequence[Key]:
    if name is not None and name in templates:
        return templates[name]
    return list({key.name: key for keys in templates.values() for key in keys}.values())


class _Plan(Generic[Cell]):
    """Where one template's values go."""

    def __init__(self, keys: Sequence[Key], template: str | None, profile: Profile, cells: Cells[Cell]) -> None:
        self._constants: list[Cell | None] = [None] * len(profile.columns)
        self._slots: dict[str, list[_Slot[Cell]]] = defaultdict(list)
        self._places: dict[Shows, list[tuple[int, WriteCell[Cell]]]] = defaultdict(list)
        for at, column in enumerate(profile.columns):
            if key := column.key_in(keys, template):
                self._slots[key.name].append(_slot(at, column.shows, key.kind, profile, cells))
            elif column.shows != "constant":
                self._places[column.shows].append((at, cells(at, "number" if column.shows == "item" else "text")))
            elif text := column.content_for(template):
                self._constants[at] = cells(at, "text")(text, False)
        self._about = [(shows, _ABOUT[shows]) for shows in self._places if shows in _ABOUT]
        columns = [key for key in keys if key.repeats == "column"]
        # A table of which the profile shows nothing would only repeat the document's row.
        self._tables = list(dict.fromkeys(key.table for key in columns if key.name in self._slots))
        self._table_of = {key.name: self._tables.index(key.table) for key in columns if key.table in self._tables}
        self._by_item = profile.rows == "item"

    def rows(self, result: Result) -> list[list[Cell | None]]:
        row, slots, table_of = self._constants.copy(), self._slots, self._table_of
        for shows, about in self._about:
            self._put(row, shows, about(result))
        fields: dict[str, list[Value]] = defaultdict(list)
        items: dict[tuple[int, int], list[Value]] = defaultdict(list)
        notes = [result.message] if result.message else []
        if result.pages and "pages" not in self._places:
            notes.append(f"Pages of the file: {page_range(result.pages)}")
        for value in result.values:
            if value.row is not None and value.key in table_of:
                items[table_of[value.key], value.row].append(value)
                continue
            if value.text or value.value:
                fields[value.key].append(value)
            if value.flags or value.typed:
                notes += _notes([value])
        ordered = sorted(items.items())
        if not self._by_item:
            for name, table in table_of.items():
                # An empty cell keeps its place, so that the columns of a document's row still line up.
                own = ([one for one in item if one.key == name] for (at, _), item in ordered if at == table)
                fields[name] += [value for values in own for value in values or [Value(name)]]
            notes += _notes(value for _, item in ordered for value in item)
        for name, values in fields.items():
            for at, pick, write, write_several in slots.get(name, ()):
                if len(values) != 1:
                    row[at] = write_several(values)
                elif text := pick(values[0]):
                    row[at] = write(text, values[0].typed)
        self._put(row, "notes", _BETWEEN.join(notes))
        if not self._by_item or not ordered:
            return [row]
        return [self._item_row(row.copy(), place, item, notes) for place, item in ordered]

    def _item_row(
        self, row: list[Cell | None], place: tuple[int, int], item: list[Value], notes: list[str]
    ) -> list[Cell | None]:
        self._put(row, "table", self._tables[place[0]])
        self._put(row, "item", str(place[1] + 1))
        noted = False
        for value in item:
            noted = noted or value.typed or bool(value.flags)
            for at, pick, write, write_several in self._slots.get(value.key, ()):
                if text := pick(value):
                    row[at] = (
                        write_several([one for one in item if one.key == value.key])
                        if row[at]
                        else write(text, value.typed)
                    )
        if noted:
            self._put(row, "notes", _BETWEEN.join([*notes, *_notes(item)]))
        return row

    def _put(self, row: list[Cell | None], shows: Shows, text: str | None) -> None:
        if text:
            for at, write in self._places.get(shows, ()):
                row[at] = write(text, False)


def _slot(at: int, shows: Shows, kind: Kind, profile: Profile, cells: Cells[Cell]) -> _Slot[Cell]:
    pick: Callable[[Value], str | None]
    if shows != "value":
        kind, pick = "text", attrgetter("text" if shows == "printed" else "currency")
    else:
        pick = (lambda value: value.value or value.text) if kind == "text" else attrgetter("value")
    write, write_text, styled = cells(at, kind), cells(at, "text"), styler(kind, profile)

    def write_several(values: Sequence[Value]) -> Cell | None:
        texts = [pick(value) or "" for value in values]
        if shows == "currency":
            texts = list(dict.fromkeys(filter(None, texts)))
        return (
            write_text(_BETWEEN.join(map(styled, texts)), any(value.typed for value in values)) if any(texts) else None
        )

    return _Slot(at, pick, write, write_several)


def _notes(values: Iterable[Value]) -> list[str]:
    return [
        f"{value.key}: {note}" if value.row is None else f"{value.key}, item {value.row + 1}: {note}"
        for value in values
        for note in ((*value.flags, _TYPED) if value.typed else value.flags)
    ]
