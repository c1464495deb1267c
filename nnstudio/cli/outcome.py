"""What a command hands back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_STATUS = {"diverged": 1, "interrupted": 130}


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]  # printed with --json
    lines: Iterable[str] = ()  # printed without it
    failed: bool = False

    @property
    def status(self) -> int:
        return _STATUS.get(self.result.get("stop", ""), int(self.failed))


def table(cells: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the columns aligned."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in cells]
