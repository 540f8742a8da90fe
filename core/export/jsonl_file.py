"""One result a line, with everything that extraction knows."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from core.errors import UnreadableFile
from core.json_lines import read_lines
from core.schema import Result

# JSON allows these inside a string, but many readers take them for the end of the line.
_LINE_BREAKS = str.maketrans({"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"})


def write_jsonl(results: Iterable[Result], path: Path) -> None:
    # A file name that is not valid Unicode is written with escapes, which are valid JSON.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for result in results:
            entry = msgspec.to_builtins(result, enc_hook=float)
            for value in entry["values"]:
                value["confidence"] = round(value["confidence"], 4)
                value["boxes"] = [[round(edge, 2) for edge in box] for box in value["boxes"]]
            file.write(json.dumps(entry, ensure_ascii=False).translate(_LINE_BREAKS) + "\n")


def holds_input(path: Path) -> bool:
    """Labels and given documents have the same suffix as results, and cannot be made again."""
    try:
        first = next(read_lines(path), None)
        fields = first.decode(dict[str, msgspec.Raw]) if first else {}
    except UnreadableFile:
        return False
    return "status" not in fields and not fields.keys().isdisjoint({"keys", "file", "pages"})
