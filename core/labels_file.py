"""The LABELS file, from which the command line and the Python API train and evaluate."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast, get_args

from msgspec import Meta, Struct

from core.document import Box, Document, Page
from core.errors import UnreadableFile
from core.extraction.parsing import Style, infer_kind, parse
from core.given import BOX_FORMAT, Corners, GivenPage, ends_in_a_size, name_of, to_box, to_document
from core.json_lines import Line, read_lines
from core.layout.layout import Layout
from core.layout.snapping import snap
from core.progress import Progress, silent
from core.reading.files import read_document
from core.schema import DEFAULT_OCR, DEFAULT_TABLE, Key, Kind, Label, OcrEngine, Repeats, Sample

_Name = Annotated[str, Meta(pattern=r"\S")]
_Index = Annotated[int, Meta(ge=0)]


def _choice(word: str | None, choices: object) -> str | None:
    """One of a Literal's words, in any case and with any spaces round it."""
    if word is not None and (word := word.strip().lower()) not in get_args(choices):
        raise ValueError(f'"{word}" must be one of {", ".join(get_args(choices))}')
    return word


class _Declared(Struct):
    key: _Name
    kind: str | None = None
    repeats: str | None = None
    table: _Name | None = None

    def __post_init__(self) -> None:
        self.kind, self.repeats = _choice(self.kind, Kind), _choice(self.repeats, Repeats)


class _Marked(Struct):
    key: _Name
    boxes: list[Corners]
    page: _Index | None = None
    row: _Index | None = None
    kind: str | None = None
    value: str | bool | int | float | None = None

    def __post_init__(self) -> None:
        self.kind = _choice(self.kind, Kind)


class _Entry(Struct):
    keys: list[_Declared] | None = None
    file: _Name | None = None
    pages: list[GivenPage] | None = None
    values: list[_Marked] | None = None
    unscored: list[str] | None = None
    partial_rows: bool | None = None


def read_labels(
    path: Path, ocr: OcrEngine = DEFAULT_OCR, progress: Progress = silent
) -> tuple[list[Key], list[Sample]]:
    """The keys, declared ones first, and the samples. Every line is checked before the first file is read."""
    entries = [(line, line.decode(_Entry)) for line in read_lines(path)]
    declared = _declarations(entries)
    if not declared:
        raise UnreadableFile(f"{path} names no key: it needs a line with `keys` or a sample with `values`.")
    labelled = [(line, entry) for line, entry in entries if _is_sample(line, entry)]
    samples = []
    for done, (line, entry) in enumerate(labelled):
        progress(f"Reading sample {done + 1} of {len(labelled)}", done / len(labelled))
        samples.append(_sample(line, entry, path.parent, ocr))
    keys = _keys(declared, samples)
    return keys, [_with_plain_meanings(s, keys, line) for s, (line, _) in zip(samples, labelled, strict=True)]


def _is_sample(line: Line, entry: _Entry) -> bool:
    has_document = entry.file is not None or entry.pages is not None
    if not has_document and (entry.keys is None or entry.values):
        raise line.error("a line needs `keys`, `file` or `pages`")
    if has_document and entry.values is None:
        raise line.error('the sample has no `values`. If it shows none of the keys, write "values": []')
    return has_document


def _declarations(entries: Sequence[tuple[Line, _Entry]]) -> list[_Declared]:
    """What the file says of each key. A kind in `keys` wins over the kind on a value."""
    declared: dict[str, _Declared] = {}
    for line, entry in entries:
        for key in entry.keys or ():
            if declared.setdefault(key.key, key) != key:
                raise line.error(f'"{key.key}" is declared twice, in different ways')
    settled = {name for name, key in declared.items() if key.kind}
    for line, entry in entries:
        for value in entry.values or ():
            key = declared.setdefault(value.key, _Declared(value.key))
            key.kind = key.kind or value.kind
            if value.kind not in (None, key.kind) and value.key not in settled:
                raise line.error(f'"{value.key}" has the kind {value.kind} here and {key.kind} earlier')
    return list(declared.values())


def _sample(line: Line, entry: _Entry, folder: Path, ocr: OcrEngine) -> Sample:
    if entry.file is None:
        name, document = name_of(line), to_document(entry.pages or (), line)
    else:
        try:
            name, document = entry.file, read_document(_locate(entry.file, folder), ocr)
        except UnreadableFile as error:
            raise line.error(f"{entry.file}: {str(error).rstrip('.')}") from None
    values = entry.values or ()
    labels = tuple(_label(value, document, line) for value in values if value.boxes)
    # A value with no box is on the page somewhere, so it must not teach that its key is absent.
    unplaced = [v.key if v.row is None else f"{v.key}#{v.row}" for v in values if not v.boxes]
    return Sample(name, document, labels, frozenset([*(entry.unscored or ()), *unplaced]), bool(entry.partial_rows))


def _locate(file: str, folder: Path) -> Path:
    """A file written on Windows has backslashes in its relative paths."""
    return folder / file if (folder / file).exists() else folder / file.replace("\\", "/")


def _label(value: _Marked, document: Document, line: Line) -> Label:
    count = len(document.pages)
    if value.page is None and count > 1:
        raise line.error(f'"{value.key}" needs a `page`, since the document has {count}')
    number = value.page or 0
    if number >= count:
        raise line.error(f'"{value.key}" is on page {number}, but pages count from 0 and the document has {count}')
    boxes = tuple(_box(corners, document.pages[number], value.key, line) for corners in value.boxes)
    meaning = str(value.value).lower() if isinstance(value.value, bool) else value.value
    return Label(value.key, number, boxes, value.row, None if meaning in (None, "") else str(meaning))


def _box(corners: Corners, page: Page, key: str, line: Line) -> Box:
    box = to_box(corners)
    named = f'the box [{", ".join(f"{edge:g}" for edge in corners)}] of "{key}"'
    if ends_in_a_size(corners):
        raise line.error(f"{named} seems to end in a width and a height. {BOX_FORMAT}")
    if box.x0 > page.width or box.y0 > page.height or box.x1 < 0 or box.y1 < 0:
        raise line.error(
            f"{named} lies outside the page, which is {page.width:g} by {page.height:g}. "
            f"{BOX_FORMAT}, in points for PDFs and pixels for images"
        )
    return Box(max(box.x0, 0), max(box.y0, 0), min(box.x1, page.width), min(box.y1, page.height))


def _keys(declared: Sequence[_Declared], samples: Sequence[Sample]) -> list[Key]:
    kinds: dict[str, set[Kind]] = {key.key: set() for key in declared if key.kind is None}
    repeats: dict[str, Repeats] = {}
    for sample in samples:
        counts = Counter(label.key for label in sample.labels)
        layout = Layout(sample.document) if kinds.keys() & counts.keys() else None
        for label in sample.labels:
            if label.row is not None:
                repeats[label.key] = "column"
            elif counts[label.key] > 1:
                repeats.setdefault(label.key, "many")
            if layout is not None and label.key in kinds and (snapped := snap(layout, label.page, label.boxes)):
                kinds[label.key].add(infer_kind(snapped.text))
    return [
        Key(
            key.key,
            cast(Kind, key.kind or _common_kind(kinds[key.key])),
            cast(Repeats, key.repeats or repeats.get(key.key, "column" if key.table else "one")),
            key.table or DEFAULT_TABLE,
        )
        for key in declared
    ]


def _common_kind(kinds: set[Kind]) -> Kind:
    if kinds == {"amount", "number"}:
        return "number"
    return next(iter(kinds)) if len(kinds) == 1 else "text"


def _with_plain_meanings(sample: Sample, keys: Sequence[Key], line: Line) -> Sample:
    """A `value` settles what the page leaves open, so it must have one reading itself."""
    kinds = {key.name: key.kind for key in keys}
    labels = []
    for label in sample.labels:
        kind = kinds[label.key]
        if label.value is not None and not (kind in ("amount", "number") and re.fullmatch(r"-?\d+\.\d+", label.value)):
            parsed = parse(label.value, kind, Style())
            if parsed.flags:
                form = {"date": "2026-03-14", "tick": "true"}.get(kind, "1234.50")
                raise line.error(
                    f'the `value` "{label.value}" of "{label.key}": {parsed.flags[0]}. Write it like {form}'
                )
            label = replace(label, value=parsed.value)
        labels.append(label)
    return replace(sample, labels=tuple(labels))
