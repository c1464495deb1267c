"""A data set made ready for the kernels: split, coded and scaled."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.data.preprocessing import Extra, Preprocessing
from nnstudio.data.split import split
from nnstudio.errors import InputError

MAX_INPUT_CELLS = 500_000_000  # rows × inputs, after text is coded
MAX_MAGNITUDE = 1e100  # beyond this, squares overflow


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    training: Ints
    validation: Ints
    preprocessing: Preprocessing
    class_weights: bool

    def __post_init__(self) -> None:
        """The baselines read every row, so they are found now, and not in the window's thread."""
        _ = self._best_constant_losses, self.data.schema.classes and self.class_shares

    @cached_property
    def examples(self) -> "engine.mlp.Examples":
        data = self.data
        weight = np.ones(len(data), np.float32)
        if self.class_weights and len(data):
            counts = np.bincount(data.labels[self.training], minlength=len(data.schema.classes))
            fair_share = len(self.training) / max(1, int(np.count_nonzero(counts)))
            weight[:] = (fair_share / np.maximum(counts, 1))[data.labels]
        x = self.preprocessing.encode(data.schema, data.x, np.float32)
        with np.errstate(over="ignore"):
            y = np.ascontiguousarray(self.preprocessing.targets.apply(data.y), np.float32)
        return engine.mlp.Examples(x, y, weight)

    @property
    def judged(self) -> Ints:
        """The rows to judge a network by: those held back, if there are any."""
        return self.validation if len(self.validation) else self.training

    @cached_property
    def class_shares(self) -> Floats:
        counts = np.bincount(self.data.labels[self.judged], minlength=len(self.data.schema.classes))
        return counts / max(1, counts.sum())

    @cached_property
    def _best_constant_losses(self) -> dict[str, float]:
        if not len(self.judged):
            return {}
        y, weight = self.examples.y[self.judged], self.examples.weight[self.judged]
        if not self.data.schema.classes:
            return {"mse": 0.5 * float(y.var(axis=0, dtype=float).sum())}
        mass = np.bincount(y[:, 0].astype(int), weight) / len(y)
        mass = mass[mass > 0]
        p = mass / mass.sum()  # the best constant answer
        outputs_share = 0.5 if len(self.data.schema.classes) == 2 else 1  # one unit, not two
        return {
            "mse": 0.5 * outputs_share * float(mass @ (1 - p)),
            "cross-entropy": float(-mass @ np.log(p)),
        }

    def baseline_loss(self, loss: str) -> float:
        """The lowest loss that a constant answer can have on the judged rows."""
        return self._best_constant_losses.get(loss, np.nan)

    def drawn_on(self, stroke: Stroke) -> "Problem":
        """Rows stay on their side of the split, a new one is for training, and scaling is kept."""
        data = stroke.apply(self.data)
        held = np.zeros(len(self.data), dtype=bool)
        held[self.validation] = True
        held = held[stroke.keeps(self.data)]
        held = np.append(held, np.zeros(len(data) - len(held), dtype=bool))
        training, validation = np.flatnonzero(~held), np.flatnonzero(held)
        return Problem(data, training, validation, self.preprocessing, self.class_weights)


@lru_cache(maxsize=2)  # so that a reset, or a change of network, is instant on a large table
def prepare(
    data: Dataset, seed: int, val: float, scale: str, extras: tuple[Extra, ...], class_weights: bool
) -> Problem:
    preprocessing = Preprocessing(extras=extras)
    inputs = len(preprocessing.input_names(data.schema))
    if len(data) * inputs > MAX_INPUT_CELLS:
        raise InputError(
            f"{data.name} has {len(data):,} rows of {inputs:,} inputs once its text is coded."
            f" The limit is {MAX_INPUT_CELLS:,} numbers; leave out a column with many categories."
        )
    if len(data) and max(max(a.max(), -a.min()) for a in (data.x, data.y)) > MAX_MAGNITUDE:
        raise InputError(f"{data.name} has a number beyond ±{MAX_MAGNITUDE:g}. Use larger units.")
    training, validation = split(data, val, np.random.default_rng([seed, 1]))
    if scale == "standard" and len(training):
        preprocessing = Preprocessing.standard(data, training, extras)
    return Problem(data, training, validation, preprocessing, class_weights)
