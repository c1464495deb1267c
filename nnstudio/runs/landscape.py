"""A slice of the loss surface, with the path that training took across it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.data.plane import Extent, extent_around, grid, principal_directions
from nnstudio.experiments.mlp.model import Model
from nnstudio.experiments.mlp.snapshot import thinned
from nnstudio.runs.run import Run

SIDE = 33
_STOPS = 40  # along the path
_BUDGET = 10_000_000  # multiplications for each point of the surface


@dataclass(frozen=True)
class Landscape:
    epoch: int
    extent: Extent
    losses: Floats  # SIDE × SIDE, row 0 at the bottom
    path: Floats  # points on the plane, ending at the origin
    share: float  # of the path's spread that lies in the plane


def _flat(model: Model) -> Floats:
    return np.concatenate([part.ravel() for part in (*model.weights, *model.biases)])


def _shaped(model: Model, flat: Floats) -> Model:
    parts = [*model.weights, *model.biases]
    pieces = np.split(flat, np.cumsum([part.size for part in parts[:-1]]))
    shaped = [piece.reshape(part.shape) for piece, part in zip(pieces, parts, strict=True)]
    return replace(model, weights=shaped[: len(model.weights)], biases=shaped[len(model.weights) :])


def survey(replay: Run, epoch: int, progress: Callable[[float], None]) -> Landscape:
    """Train `replay` to `epoch`. Then map the loss over the plane through the final weights along
    which the weights moved most."""
    visited = []
    for stop in np.unique(np.rint(np.linspace(0, 1, _STOPS) ** 2 * epoch)).astype(int).tolist():
        while replay.experiment.step < stop and not replay.experiment.stop:
            replay.advance(stop)
            progress(0.5 * replay.experiment.step / epoch)
        visited.append(_flat(replay.experiment.snapshot().model))
    snapshot, end = replay.experiment.snapshot(), visited[-1]
    offsets = np.array([flat - end for flat in visited if len(flat) == len(end)], dtype=float)

    directions = principal_directions(offsets)
    path = offsets @ directions.T
    reach = 0.4 * (np.ptp(path) or 1)
    extent = extent_around(np.concatenate([path - reach, path + reach]))
    rows = thinned(snapshot.problem.training, min(1000, max(16, _BUDGET // len(end))))
    losses = np.empty(SIDE * SIDE)
    for index, point in enumerate(grid(extent, SIDE)):
        model = _shaped(snapshot.model, end + point @ directions)
        losses[index] = replace(snapshot, model=model).loss(rows)
        progress(0.5 + 0.5 * index / len(losses))
    share = float(np.sum(path**2) / (np.sum(offsets**2) or 1))
    return Landscape(epoch, extent, losses.reshape(SIDE, SIDE), path, share)
