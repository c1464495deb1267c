"""How large a table may be."""

from nnstudio.errors import InputError

MEGABYTE = 10**6

MAX_BYTES = 1000 * MEGABYTE  # of any file, and of an .npz once unpacked
MAX_SHEET_BYTES = 200 * MEGABYTE  # of a workbook, unpacked
MAX_MAT_BYTES = 50 * MEGABYTE  # of a .mat file, unpacked
MAX_LINE = 2 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
MAX_CATEGORIES = 200  # in a column that is used


def check_bytes(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is too large: the limit is {limit // MEGABYTE:,} MB of data, once unpacked."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, things in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{name} is too large: the limit is {limit:,} {things}.")
