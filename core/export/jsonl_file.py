"""One result a line, with everything that extraction knows."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from core.errors import UnreadableFile
from core.json_lines import read_lines
from core.schema import Result, Value

# JSON allows these inside a string, but many readers take them for the end of the line.
_LINE_BREAKS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


def write_jsonl(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(json_line, results))


def json_line(result: Result) -> str:
    entry: dict[str, object] = {"source": result.source, "status": result.status, "message": result.message}
    entry["template"] = result.template
    if result.pages is not None:
        entry["pages"] = result.pages
    entry["values"] = [_fields(value) for value in result.values]
    # A file name that is not valid Unicode is written with escapes, which are valid JSON.
    line = json.dumps(entry, ensure_ascii=False, check_circular=False).encode(errors="backslashreplace").decode()
    for character, escaped in _LINE_BREAKS.items():
        line = line.replace(character, escaped)
    return line + "\n"


def _fields(value: Value) -> dict[str, object]:
    fields: dict[str, object] = {
        "key": value.key,
        "row": value.row,
        "text": value.text,
        "value": value.value,
        "confidence": round(float(value.confidence), 4),
        "flags": value.flags,
        "page": value.page,
        "boxes": [[round(float(edge), 2) for edge in box] for box in value.boxes],
        "currency": value.currency,
    }
    if value.typed:
        fields["typed"] = True
    return fields


def holds_input(path: Path) -> bool:
    """Labels and given documents have the same suffix as results, and cannot be made again."""
    try:
        first = next(read_lines(path), None)
        fields = first.decode(dict[str, msgspec.Raw]) if first else {}
    except UnreadableFile:
        return False
    return "status" not in fields and not fields.keys().isdisjoint({"keys", "file", "pages"})
