"""What the text of one cell means: a gap, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable

_SHEET_ERRORS = ("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
GAPS = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a"})
# Among numbers these are gaps too. Among words they may well be categories.
GAPS_AMONG_NUMBERS = frozenset({"-", "--", "–", "—", ".", "none", "missing", *_SHEET_ERRORS})

_ORNAMENTS = str.maketrans("−–－．", "---.", "$€£¥")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: a thousand, or one and a bit?
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


def fold(word: str) -> str:
    """The form in which words that differ only by letter case, padding or a full stop are equal."""
    folded = unicodedata.normalize("NFKC", " ".join(word.split())).casefold()
    return folded.removesuffix(".") or folded


def spell(value: float) -> str:
    """A number as people write it: 2, not 2.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number(cell: str, thousands: str = "") -> float | None:
    """A cell's value: NaN for a gap, None for a word.

    Both a point and a comma mark decimals, except that `thousands` names the one which, in a
    number like 1,234, does not.
    """
    if "_" in cell:  # float() would read 1_2 as twelve
        return None
    if thousands != "." or "." not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    if cell.strip().lower() in GAPS:
        return math.nan
    digits = _bare(cell)
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (grouped[1] == thousands or not _EITHER_WAY.fullmatch(digits)):
        digits = digits.replace(grouped[1], "")
    try:
        return float(digits.replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    value = number(cell)
    return value is not None and not math.isnan(value)


def is_word(cell: str) -> bool:
    return number(cell) is None


def reads_either_way(cell: str) -> bool:
    return _EITHER_WAY.fullmatch(_bare(cell)) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells use for decimals, beyond doubt."""
    marks: set[str] = set()
    for cell in cells:
        last = cell[max(cell.rfind("."), cell.rfind(",")) :][:1]
        if last in {".", ","} - marks and is_number(cell) and not reads_either_way(cell):
            marks.add(last if cell.count(last) == 1 else ".,".replace(last, ""))
    return marks


def _bare(cell: str) -> str:
    return cell.translate(_ORNAMENTS).strip().removesuffix("%").rstrip()
