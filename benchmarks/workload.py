"""What a workload is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

OURS = "nnstudio"

# Called untimed before each repeat; the function that it returns is timed.
Contender = Callable[[], Callable[[], Any]]


@dataclass(frozen=True)
class Workload:
    description: str
    contenders: Mapping[str, Contender]  # OURS, and any of jax, numpy, sklearn, torch, numba
    score: Callable[[Any], float]  # of a contender's result, to show that none did less work
    tolerance: float  # how far a peer's score may lie from ours
    flops: float = 0  # in matrix products, where their share of the peak is of interest
