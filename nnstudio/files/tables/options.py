"""What a user may say about a table."""

from typing import Literal

from nnstudio.settings import Settings, setting

Header = Literal["auto", "yes", "no"]


class ReadOptions(Settings):
    """Where in a file the table is."""

    sheet: str = setting(
        "", "Sheet", "A workbook's sheet, by name or by number from 1, instead of the largest."
    )
    header: Header = setting(
        "auto", "Header", "Whether the table's first row names the columns. auto makes a guess."
    )


class TableOptions(ReadOptions):
    """Which columns to use, and for what."""

    target_column: tuple[str, ...] = setting(
        (),
        "Target columns",
        "The columns to predict, by name or by number from 1. The last one, if none is given.",
    )
    ignore: tuple[str, ...] = setting(
        (), "Ignored columns", "Columns to leave out, by name or by number from 1."
    )
    task: Literal["auto", "classify", "regress"] = setting(
        "auto",
        "Task",
        "Predict a class or a number. With auto, a target of text or of at most 20 different "
        "whole numbers means classes.",
    )
