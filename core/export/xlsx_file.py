"""A workbook of one sheet, streamed into its zip.

Spreadsheet libraries take each cell anew, which is most of the time of a large export: a document's cells repeat on
every one of its item rows. Here they are made once.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from io import BufferedWriter
from itertools import chain, islice
from pathlib import Path

from core.errors import StudioError
from core.export.profile import KeysByTemplate, Profile
from core.export.table import Table
from core.export.xlsx_cells import HEADING, MOST_DIGITS, ROW, column_name, text_cell, xlsx_cells
from core.schema import Result

_MOST_ROWS = 1_048_576  # Excel's own limit
_MOST_BYTES = 2_000_000_000  # of the sheet's XML; past this a zip needs extensions that not every reader has
_WIDEST, _MEASURED = 50, 200  # widths precede the rows in the file, so they are taken from the first documents
_SHORT_DATE, _AS_TEXT, _FIRST_OWN_FORMAT = 14, 49, 164  # Excel shows its short date in the reader's own order

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PARTS = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}


def write_xlsx(templates: KeysByTemplate, profile: Profile, results: Iterable[Result], path: Path) -> None:
    results = iter(results)
    first = list(islice(results, _MEASURED))
    table = Table(templates, profile, xlsx_cells)
    rows: Iterator[list[str]] = chain.from_iterable(map(table.rows, chain(first, results)))
    if profile.header:
        rows = chain([[text_cell(at, HEADING)(title, False) for at, title in enumerate(table.header)]], rows)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("[Content_Types].xml", _content_types())
        book.writestr("_rels/.rels", _relations(officeDocument="xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", _relations(worksheet="worksheets/sheet1.xml", styles="styles.xml"))
        book.writestr("xl/styles.xml", _styles(profile.dates))
        with BufferedWriter(book.open("xl/worksheets/sheet1.xml", "w"), 1 << 20) as sheet:
            size, count = sheet.write(_sheet_start(_widths(templates, profile, first), profile.header).encode()), 0
            for count, row in enumerate(rows, 1):
                size += sheet.write(f'<row r="{ROW}">{"".join(row)}</row>'.encode().replace(b"\0", b"%d" % count))
                if count > _MOST_ROWS or size > _MOST_BYTES:
                    raise StudioError(
                        f"One worksheet cannot hold more than {count - 1:,} of these rows. Export to CSV instead."
                    )
            filtered = f"$A$1:${column_name(len(table.header) - 1)}${count}" if profile.header else ""
            button = filtered and f'<autoFilter ref="{filtered.replace("$", "")}"/>'
            sheet.write(f"</sheetData>{button}</worksheet>".encode())
        book.writestr("xl/workbook.xml", _workbook(filtered))


def _widths(templates: KeysByTemplate, profile: Profile, results: list[Result]) -> list[int]:
    """With room for the filter button, and for figures larger than these, which Excel would show as ####."""
    plain = Table(templates, profile, lambda _, kind: lambda text, _: text.rjust(13 if kind == "amount" else 0))
    rows = [plain.header, *chain.from_iterable(map(plain.rows, results))]
    return [min(max(8, *map(len, column)) + 3, _WIDEST) for column in zip(*rows, strict=True)]


def _sheet_start(widths: list[int], header: bool) -> str:
    pane = '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>' if header else ""
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>' for n, width in enumerate(widths, 1)
    )
    return (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView tabSelected="1" workbookViewId="0">{pane}</sheetView>'
        f'</sheetViews><sheetFormatPr defaultRowHeight="15"/><cols>{columns}</cols><sheetData>'
    )


def _workbook(filtered: str) -> str:
    name = f'<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">Results!{filtered}</definedName>'
    return (
        f'{_XML}<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets>'
        f"{filtered and f'<definedNames>{name}</definedNames>'}</workbook>"
    )


def _styles(dates: str) -> str:
    """In the order that xlsx_cells counts on: plain, heading, text, date, then figures by their decimals."""
    codes = ["0", *(f"#,##0.{'0' * decimals}" for decimals in range(1, MOST_DIGITS))]
    figures = range(_FIRST_OWN_FORMAT, _FIRST_OWN_FORMAT + len(codes))
    if dates:
        codes.append(re.sub(r"[^dmy]", r"\\\g<0>", dates.lower()))
    formats = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in enumerate(codes, figures.start))
    looks = [(0, 0), (0, 1), (_AS_TEXT, 2), (_AS_TEXT, 2)]
    looks += [(n, italic) for n in (_AS_TEXT, figures.stop if dates else _SHORT_DATE, *figures) for italic in (0, 1)]
    xf = '<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0"{}/>'
    cells = "".join(xf.format(*look, ' xfId="0" applyNumberFormat="1" applyFont="1"') for look in looks)
    fonts = "".join(f'<font>{face}<sz val="11"/><name val="Calibri"/></font>' for face in ("", "<i/>", "<b/>"))
    fills = "".join(f'<fill><patternFill patternType="{fill}"/></fill>' for fill in ("none", "gray125"))
    return (
        f'{_XML}<styleSheet {_MAIN}><numFmts count="{len(codes)}">{formats}</numFmts>'
        f'<fonts count="3">{fonts}</fonts><fills count="2">{fills}</fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        f'<cellStyleXfs count="1">{xf.format(0, 0, "")}</cellStyleXfs><cellXfs count="{len(looks)}">{cells}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _relations(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'{_XML}<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _content_types() -> str:
    family = "application/vnd.openxmlformats"
    parts = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{family}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in _PARTS.items()
    )
    return (
        f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{family}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{parts}</Types>'
    )
