"""How long the classic network takes to solve XOR, by hidden size and learning rate."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import starting_weights, weight_source
from nnstudio.plots import Plot, Series
from nnstudio.settings import Seeded, setting

MAX_TRIALS = 1_000_000  # in the whole grid
HEAT_SIZE = 512  # networks that train together, about
STINT = 256  # epochs after which those that have solved XOR make room for the others
NEVER, UNFINISHED = 0, -1


class GridSettings(Seeded):
    hidden: tuple[Annotated[int, Field(ge=1, le=1024)], ...] = setting(
        (2, 3, 4, 5), "Hidden units", "The sizes of hidden layer to try.", min_length=1
    )
    lr: tuple[Annotated[float, Field(gt=0, le=1e12)], ...] = setting(
        (0.3, 0.5, 0.8), "Learning rate", "The rates to try.", min_length=1, max_length=HEAT_SIZE
    )
    epochs: int = setting(5000, "Epochs", "When to give up on a trial.", ge=1, le=10**12)
    trials: int = setting(3, "Trials", "Seeds to try for each size and rate.", ge=1)

    @property
    def runs(self) -> int:
        return len(self.hidden) * len(self.lr) * self.trials

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.runs > MAX_TRIALS:
            raise ValueError(f"That grid has {self.runs:,} trials. The limit is {MAX_TRIALS:,}.")
        if any(len(set(values)) < len(values) for values in (self.hidden, self.lr)):
            raise ValueError("--hidden and --lr should name each value only once.")
        if self.seed + self.trials > 2**63:
            raise ValueError("Seed (--seed) is too large to count the trials on from.")
        return self


class Heat(NamedTuple):
    """Some trials of one size of network, at every learning rate."""

    size: int  # a position in `hidden`
    trials: range


class _Draws:
    """Stands in for the random generators of many seeds at once, with the seeds along a last axis.

    A seed gives networks of every size the same stream of numbers, so each is drawn only once.
    """

    def __init__(self, streams: Floats) -> None:
        self._streams = streams

    def uniform(self, low: float, high: float, shape: Any) -> Floats:
        taken, self._streams = np.split(self._streams, [np.multiply.reduce(shape, None)])
        return low + (high - low) * taken.reshape(*np.atleast_1d(shape), -1)


def _zeros(*shape: int) -> Floats:
    return engine.simd.aligned_zeros(math.prod(shape), np.float32).reshape(shape)


def workspace(hidden: int) -> "engine.crowd.Work":
    xor, lanes = builtin.load("xor"), engine.simd.LANES
    y = _zeros(1, len(xor), lanes)
    y[:] = xor.y
    return engine.crowd.Work(y, _zeros(engine.crowd.TEAM * (hidden + 3), len(xor), lanes))


def train(networks: Floats, work: "engine.crowd.Work", epochs: int) -> Floats:
    """Given a row for each network, as `engine.crowd.train` describes it, return the new rows."""
    (count, size), lanes = networks.shape, engine.simd.LANES
    seats = np.arange(engine.simd.padded(count)).reshape(-1, lanes)
    crowd = _zeros(len(seats), size, lanes)
    by_network = crowd.swapaxes(1, 2)
    by_network[:] = networks.take(seats, axis=0, mode="wrap")
    engine.crowd.train(crowd, work, epochs)
    return by_network.reshape(-1, size)[:count]


class XorGrid:
    """Trial t starts from seed + t − 1 in every cell, so cells differ only in their settings."""

    def __init__(self, settings: GridSettings) -> None:
        self.settings = s = settings
        self.epochs = np.full((len(s.hidden), len(s.lr), s.trials), UNFINISHED)
        self._streams = lru_cache(4)(self._draw)

    @classmethod
    def load_kernels(cls) -> None:
        grid = cls(GridSettings(epochs=1))
        grid.run(grid.heats()[0])

    def heats(self) -> list[Heat]:
        """Work that threads can share."""
        s = self.settings
        trials, most = range(s.trials), HEAT_SIZE // len(s.lr)
        return [
            Heat(size, trials[first : first + most])
            for first, size in product(trials[::most], range(len(s.hidden)))
        ]

    def _draw(self, trials: range) -> Floats:
        """Enough of each seed's random numbers for the largest network."""
        s = self.settings
        count = 4 * max(s.hidden) + 1
        return np.array([weight_source(s.seed + t)[1].random(count) for t in trials]).T

    def starts(self, heat: Heat) -> Floats:
        """A column for each trial: the weights with which `nnstudio xor` would begin."""
        sizes = (2, self.settings.hidden[heat.size], 1)
        draws: Any = _Draws(self._streams(heat.trials))
        layers = zip(*starting_weights(sizes, "uniform", draws), strict=True)
        return np.vstack([unit for w, b in layers for unit in np.hstack([w, b[:, None]])])

    def run(self, heat: Heat, cancelled: Callable[[], bool] = lambda: False) -> None:
        s, trials = self.settings, len(heat.trials)
        theta, lr = np.tile(self.starts(heat), len(s.lr)), np.repeat(s.lr, trials)
        networks = np.column_stack([theta.T, lr, 0 * lr]).astype(np.float32)
        work, unsolved = workspace(s.hidden[heat.size]), np.arange(len(lr))
        results = self.epochs[heat.size, :, heat.trials.start : heat.trials.stop].flat
        for done in range(0, s.epochs, STINT):
            if cancelled() or not len(unsolved):
                return
            networks = train(networks, work, min(STINT, s.epochs - done))
            if (solved := networks[:, -1] > 0).any():
                results[unsolved[solved]] = done + networks[solved, -1].astype(int)
                networks, unsolved = networks[~solved], unsolved[~solved]
        results[unsolved] = NEVER

    @property
    def finished(self) -> int:
        return int(np.count_nonzero(self.epochs != UNFINISHED))

    def cells(self) -> Iterator[tuple[int, float, Ints]]:
        s = self.settings
        for (i, hidden), (j, lr) in product(enumerate(s.hidden), enumerate(s.lr)):
            yield hidden, lr, self.epochs[i, j]

    def rows(self) -> list[dict[str, Any]]:
        """One for each finished trial."""
        first = self.settings.seed
        return [
            {
                "hidden": hidden,
                "lr": lr,
                "trial": t + 1,
                "seed": first + t,
                "epochs_to_converge": None if epoch == NEVER else epoch,
            }
            for hidden, lr, epochs in self.cells()
            for t, epoch in enumerate(epochs.tolist())
            if epoch != UNFINISHED
        ]

    def plots(self) -> list[Plot]:
        """The trials that solved XOR, with the rates side by side, and the share that never did."""
        s = self.settings
        order = np.argsort(s.hidden)
        hidden = np.array(s.hidden)[order]
        gap = np.diff(hidden).min(initial=hidden[-1])
        points, shares = [], []
        for j, lr in enumerate(s.lr):
            epochs, label = self.epochs[order, j], f"lr {lr:g}"
            size, trial = np.nonzero(epochs > 0)
            offset = 0.5 * gap * ((j + 0.5) / len(s.lr) - 0.5)
            points.append(Series(label, hidden[size] + offset, epochs[size, trial], j, "points"))
            share = np.where(epochs == UNFINISHED, np.nan, epochs == NEVER).mean(axis=1)
            shares.append(Series(label, hidden, share, j, "marked line"))
        never = f"share not converged in {s.epochs:,} epochs"
        return [
            Plot("hidden units", "epochs to converge", tuple(points)),
            Plot("hidden units", never, tuple(shares), y_range=(0, 1)),
        ]
