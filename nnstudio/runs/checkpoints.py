"""Copies of a run's state, spread over its length, in bounded memory."""

from dataclasses import dataclass

from nnstudio.arrays import Array

MOST = 64
MOST_BYTES = 128_000_000


@dataclass(frozen=True)
class Checkpoint:
    step: int
    ticks: int
    edits: int  # how many had been made
    state: dict[str, Array]


class Checkpoints:
    """When there are too many, every second one goes and they are taken half as often."""

    def __init__(self) -> None:
        self._kept: list[Checkpoint] = []
        self._interval = 0.02  # seconds of training between two
        self._since = 0.0

    def __len__(self) -> int:
        return len(self._kept)

    def is_due(self, seconds: float, ticks: int) -> bool:
        """Count `seconds` more of training, which ended at `ticks`."""
        if self._kept and ticks <= self._kept[-1].ticks:
            return False
        self._since += seconds
        return self._since >= self._interval

    def add(self, checkpoint: Checkpoint) -> None:
        self._since = 0
        self._kept.append(checkpoint)
        size = sum(array.nbytes for array in checkpoint.state.values())
        if len(self._kept) > min(MOST, MOST_BYTES // max(1, size)):
            self._kept = self._kept[1::2]
            self._interval *= 2

    def before(self, step: int) -> Checkpoint | None:
        return next((kept for kept in reversed(self._kept) if kept.step < step), None)

    def drop_from(self, ticks: int) -> None:
        self._kept = [kept for kept in self._kept if kept.ticks < ticks]
