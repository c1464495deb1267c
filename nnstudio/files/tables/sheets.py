"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from nnstudio.errors import InputError
from nnstudio.files.tables.building import TableBuilder
from nnstudio.files.tables.layout import Row
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.packing import no_rows
from nnstudio.files.tables.table import Progress, Table, listing


def read_workbook(name: str, file: BinaryIO, progress: Progress) -> Table:
    """The table on the visible sheet that has the most cells."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(file)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in visible]
    except CalamineError as error:
        raise InputError(f"Cannot read {name} as a workbook: {error}.") from None
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise no_rows(name)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_shape(name, sheet.height, sheet.width)

    def rows() -> Iterator[Row]:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line % 100 == 0:
                progress(min(1, line / sheet.height))
            yield line, [_text(cell) for cell in cells]

    table = TableBuilder(name, rows(), "", "row").finish()
    if others := [repr(other.name) for other in sheets if other is not sheet]:
        note = f"Read the largest sheet, {sheet.name!r}, and not {listing(others)}."
        table = replace(table, notes=(note, *table.notes))
    return table


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        # The exponent keeps 1.234 a fraction, even beside cells of text with decimal commas.
        text = repr(cell).removesuffix(".0")
        return text + "e0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
