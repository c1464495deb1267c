"""What a command hands back."""

from collections.abc import Iterable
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
