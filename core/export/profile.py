"""An export profile: which columns a file has, and how its figures and dates are written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from msgspec import Meta

from core.schema import Key, Kind

Format = Literal[".xlsx", ".csv", ".jsonl"]
Rows = Literal["document", "item"]
Shows = Literal[
    "value", "printed", "currency", "constant",
    "source", "file", "status", "template", "pages", "table", "item", "notes",
]  # fmt: skip
Encoding = Literal["utf-8-sig", "utf-8", "cp1252"]
KeysByTemplate = Mapping[str, Sequence[Key]]

DATE_PATTERN = "[-./ DMY]{0,20}"
OF_A_FIELD: tuple[Shows, ...] = ("value", "printed", "currency")
_BESIDE: dict[Kind, tuple[Shows, ...]] = {
    "amount": ("currency", "printed"),
    "number": ("printed",),
    "date": ("printed",),
}


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    shows: Shows = "value"
    content: str = ""  # the field's name, or the constant's text
    by_template: dict[str, str] = field(default_factory=dict)  # in place of `content`

    def content_for(self, template: str | None) -> str:
        return self.by_template.get(template or "", self.content)

    def with_content(self, template: str, content: str) -> "Column":
        return replace(self, by_template={**self.by_template, template: content})

    def lacks(self, keys: Iterable[Key], template: str) -> bool:
        """Whether it stays empty for the template though nobody has said that it should."""
        if self.by_template.get(template) == "":
            return False
        if self.shows == "constant":
            return any(self.by_template.values()) and not self.content_for(template)
        return self.shows in OF_A_FIELD and bool(self.content_for(template)) and not self.key_in(keys, template)

    def key_in(self, keys: Iterable[Key], template: str | None) -> Key | None:
        name = self.content_for(template).casefold() if self.shows in OF_A_FIELD else None
        namesakes = [key for key in keys if key.name.casefold() == name]
        return min(namesakes, key=lambda key: key.name != self.content_for(template), default=None)


@dataclass(frozen=True, slots=True)
class Profile:
    name: str = ""
    columns: tuple[Column, ...] = ()  # none means the standard ones
    rows: Rows = "item"
    format: Format = ".xlsx"  # what the window offers; a file's own suffix decides
    header: bool = True
    delimiter: Literal[",", ";", "\t", "|"] = ","
    decimal: Literal[".", ","] = "."
    # Empty is ISO in CSV, and the reader's own order in Excel.
    dates: Annotated[str, Meta(pattern=rf"\A{DATE_PATTERN}\Z")] = ""
    encoding: Encoding = "utf-8-sig"  # with the mark by which Excel knows UTF-8

    def for_template(self, template: str) -> "Profile":
        """As it applies to one template, with nothing of the others."""
        columns = (Column(column.title, column.shows, column.content_for(template)) for column in self.columns)
        return replace(self, columns=tuple(columns))

    def taking_in(self, own: "Profile", template: str) -> "Profile":
        """Undoes `for_template`: `own` says what each column holds for one more template."""
        columns = (
            one if one.content_for(template) == other.content else one.with_content(template, other.content)
            for one, other in zip(self.columns, own.columns, strict=True)
        )
        return replace(self, columns=tuple(columns))

    def outline(self) -> "Profile":
        """What is the same for all templates."""
        return replace(self, columns=tuple(Column(column.title, column.shows) for column in self.columns))


def standard_columns(templates: KeysByTemplate, rows: Rows, mixed: bool) -> tuple[Column, ...]:
    """Every field, with what was printed and what is in doubt. The templates' fields are matched by name."""
    names: dict[str, str] = {}
    parts: dict[str, dict[Shows, None]] = {}
    for keys in templates.values():
        exact = {key.name for key in keys}
        for key in keys:
            known = names.setdefault(key.name.casefold(), key.name)
            parts.setdefault(key.name if known in exact else known, {}).update(dict.fromkeys(_BESIDE.get(key.kind, ())))
    taken = set(names)

    def ours(title: str) -> str:  # the clerk's own names come first
        while title.casefold() in taken:
            title += "_"
        taken.add(title.casefold())
        return title

    about: list[Shows] = ["source", "status", "template", "pages"] if mixed else ["source", "status"]
    tables = max(
        (len({key.table for key in keys if key.repeats == "column"}) for keys in templates.values()), default=0
    )
    if rows == "item" and tables:
        about += ["table", "item"] if tables > 1 else ["item"]
    columns = [Column(ours(shows), shows) for shows in about]
    for name, beside in parts.items():
        columns += [Column(name, "value", name), *(Column(ours(f"{name} ({part})"), part, name) for part in beside)]
    return (*columns, Column(ours("notes"), "notes"))
