"""A fast way through blocks of regular lines. It gives what the careful way gives, or nothing."""

import numpy as np

from nnstudio.files.tables.building import TOTALS
from nnstudio.files.tables.packing import Packer, Piece


def split_in_bulk(block: list[str], separator: str, packer: Packer) -> list[Piece] | None:
    """The columns of these lines, if each line is an ordinary row.

    Columns that have held only plain numbers must go on doing so, which rules out blank rows,
    captions and headers. NumPy converts those itself, and hands back the others as text.
    """
    plain = [column.plain for column in packer.columns]
    text = "".join(block)
    commas = separator != "," and "," in text  # which could only be decimal marks
    if (
        not any(plain)
        or len(separator) > 1
        or any(mark in text for mark in "#%")
        or ("/" in text and "//" in text)
        or ('"' in text and (' "' in text or block[-1].count('"') % 2))
        or ("." in text and (commas or packer.thousands == "."))
        or (commas and packer.thousands == ",")
        or not block[-1].strip()
        or block[-1].lower().lstrip('" ').startswith(TOTALS)
    ):
        return None
    try:
        rows = np.loadtxt(
            # Between the lines of a generator, a window's thread gets its turn.
            (line.replace(",", ".") if commas else line for line in block),
            dtype=[("", float if is_plain else object) for is_plain in plain],
            delimiter=None if separator == " " else separator,
            comments=None,
            quotechar='"',
            ndmin=1,
        )
    except ValueError:
        return None
    if len(rows) != len(block):
        return None
    pieces = [rows[field] for field in rows.dtype.names or ()]
    return [
        piece if is_plain else [cell.replace(".", ",") if commas else cell for cell in piece]
        for piece, is_plain in zip(pieces, plain, strict=True)
    ]
