"""Results as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.files.atomic import write_text


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.10g}" if math.isfinite(value) else ""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        try:
            float(value)
        except ValueError:
            return "'" + value  # or a spreadsheet would run it as a formula
    return value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """None and NaN become empty cells, and text stays text in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    write_text(path, text.getvalue())


def write_curves(path: Path, columns: Sequence[str], rows: Floats) -> None:
    write_csv(path, *used_columns(columns, rows))


def used_columns(columns: Sequence[str], rows: Floats) -> tuple[list[str], list[list[float]]]:
    """A history, without the columns that it never had a value for."""
    used = ~np.isnan(rows).all(axis=0) if len(rows) else np.ones(len(columns), dtype=bool)
    return np.array(columns)[used].tolist(), rows[:, used].tolist()
