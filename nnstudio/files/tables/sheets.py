"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from nnstudio.errors import InputError
from nnstudio.files.tables.building import TableBuilder
from nnstudio.files.tables.cells import fold
from nnstudio.files.tables.layout import Row
from nnstudio.files.tables.limits import check_shape
from nnstudio.files.tables.options import ReadOptions
from nnstudio.files.tables.packing import no_rows
from nnstudio.files.tables.table import Progress, Table, listing


def read_workbook(name: str, file: BinaryIO, progress: Progress, options: ReadOptions) -> Table:
    """The table on the chosen sheet, or else on the visible sheet that has the most cells."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(file)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in visible]
    except CalamineError as error:
        raise InputError(f"Cannot read {name} as a workbook: {error}.") from None
    sheet: Any
    if options.sheet:
        sheet = sheets[_find(name, visible, options.sheet)]
    else:
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    if sheet is None or not sheet.height:
        raise no_rows(f"Sheet {options.sheet!r} of {name}" if options.sheet else name)
    check_shape(name, sheet.height, sheet.width)

    def rows() -> Iterator[Row]:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line % 100 == 0:
                progress(min(1, line / sheet.height))
            yield line, [_text(cell) for cell in cells]

    table = TableBuilder(name, rows(), "", "row", options.header).finish()
    filled = tuple(each.name for each in sheets if each.height)
    notes = table.notes
    if options.sheet:
        notes = (f"Read the sheet {sheet.name!r}.", *notes)
    elif others := listing([repr(other) for other in filled if other != sheet.name]):
        notes = (f"Read the largest sheet, {sheet.name!r}, and not {others} (--sheet).", *notes)
    return replace(table, notes=notes, sheets=filled, sheet=sheet.name)


def _find(name: str, titles: list[str], wanted: str) -> int:
    """A title comes before a position, since sheets are often called 1, 2 or 2024."""
    for keys in (map(fold, titles), map(str, range(1, len(titles) + 1))):
        if fold(wanted) in (known := list(keys)):
            return known.index(fold(wanted))
    raise InputError(f"{name} has no sheet {wanted!r}. It has {listing(titles, 12)}.")


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        # The exponent keeps 1.234 a fraction, even beside cells of text with decimal commas.
        text = repr(cell).removesuffix(".0")
        return text + "e0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
