"""Typed cells as a worksheet's XML. Text is always written as text, so none of it becomes a formula or a link."""

import re
from datetime import date
from functools import lru_cache
from html import escape

from core.errors import StudioError
from core.export.styles import as_date, is_figure
from core.export.table import WriteCell
from core.schema import Kind

ROW = "\0"  # stands for the row's number, so that a cell can be used again in the next row
MOST_DIGITS, _MOST_CHARACTERS = 15, 32_767  # Excel's own limits
# Positions in the list of styles. Each is followed by its twin in italics, for typed values.
HEADING, TEXT, DATE, FIGURES = 2, 4, 6, 8

_DAY_ZERO, _FIRST_DAY = date(1899, 12, 30), date(1900, 3, 1)  # Excel counts a 29 February 1900
_UNWRITABLE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
_needs_care = re.compile(r"[\x00-\x1f&<>_\ud800-\udfff\ufffe\uffff]").search


def column_name(at: int) -> str:
    return (column_name(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def text_cell(at: int, style: int = TEXT) -> WriteCell:
    starts = [f'<c r="{column_name(at)}{ROW}" s="{one}" t="inlineStr"><is><t' for one in (style, style + 1)]

    def write(text: str, typed: bool) -> str:
        if len(text) > _MOST_CHARACTERS:
            raise StudioError(
                f"A cell holds at most {_MOST_CHARACTERS:,} characters. Export to CSV or JSON Lines instead."
            )
        if _needs_care(text) or text != text.strip():
            return f'{starts[typed]} xml:space="preserve">{_escaped(text)}</t></is></c>'
        return f"{starts[typed]}>{text}</t></is></c>"

    return write


def xlsx_cells(at: int, kind: Kind) -> WriteCell:
    start, write_text = f'<c r="{column_name(at)}{ROW}" s="', text_cell(at)

    def write_figure(text: str, typed: bool) -> str:
        if not is_figure(text) or (len(text) > MOST_DIGITS and sum(map(str.isdigit, text)) > MOST_DIGITS):
            return write_text(text, typed)
        return f'{start}{FIGURES + 2 * len(text.partition(".")[2]) + typed}"><v>{text}</v></c>'

    def write_date(text: str, typed: bool) -> str:
        if (day := as_date(text)) is None or day < _FIRST_DAY:
            return write_text(text, typed)
        return f'{start}{DATE + typed}"><v>{(day - _DAY_ZERO).days}</v></c>'

    def write_tick(text: str, typed: bool) -> str:
        if text not in ("true", "false"):
            return write_text(text, typed)
        return f'{start}{typed:d}" t="b"><v>{text == "true":d}</v></c>'

    writers = {"amount": write_figure, "number": write_figure, "date": write_date, "tick": write_tick}
    return lru_cache(maxsize=1024)(writers[kind]) if kind in writers else write_text


def _escaped(text: str) -> str:
    text = text.encode(errors="backslashreplace").decode()
    return escape(re.sub(_UNWRITABLE, lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
