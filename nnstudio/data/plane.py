"""A flat slice through a data set's space, on which points and a boundary can be drawn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import CANVAS, DRAWN
from nnstudio.data.preprocessing import Preprocessing

Extent = tuple[float, float, float, float]  # left, right, bottom, top


def extent_around(points: Floats) -> Extent:
    """A box with a margin around the points, or the empty canvas if there are none."""
    if not len(points):
        return (-CANVAS, CANVAS, -CANVAS, CANVAS)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, (0.25 if len(points) < 10 else 0.08) * (high - low), 1)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return (left, right, bottom, top)


def grid(extent: Extent, side: int) -> Floats:
    """side × side points that cover the extent, row by row from the bottom."""
    x, y = np.meshgrid(np.linspace(*extent[:2], side), np.linspace(*extent[2:], side))
    return np.column_stack([x.ravel(), y.ravel()])


@dataclass(frozen=True, eq=False)
class Plane:
    labels: tuple[str, str]
    extent: Extent
    project: Callable[[Floats], Floats]  # from raw rows to points on the plane
    lift: Callable[[Floats], Floats]  # from points on the plane to a network's inputs

    def inputs(self, side: int) -> Floats:
        return np.ascontiguousarray(self.lift(grid(self.extent, side)), np.float32)


def of_features(data: Dataset, steps: Preprocessing, rows: Ints, pair: tuple[int, int]) -> Plane:
    """Two features vary. The others stay at their mean over `rows`, or their commonest text."""
    schema, x, axes = data.schema, data.x[rows], list(pair)
    typical = np.zeros(x.shape[1])
    for index, feature in enumerate(schema.features if len(x) else ()):
        column = x[:, index]
        is_text = bool(feature.categories)
        typical[index] = np.bincount(column.astype(int)).argmax() if is_text else column.mean()

    def lift(points: Floats) -> Floats:
        raw = np.tile(typical, (len(points), 1))
        for axis, values in zip(axes, points.T, strict=True):
            count = len(schema.features[axis].categories)
            raw[:, axis] = np.clip(np.rint(values), 0, count - 1) if count else values
        return steps.encode(schema, raw, np.float32)

    labels = (schema.features[pair[0]].name, schema.features[pair[1]].name)
    extent = extent_around(x[:0] if data.name == DRAWN else x[:, axes])
    return Plane(labels, extent, lambda raw: raw[:, axes], lift)


def of_components(data: Dataset, steps: Preprocessing, rows: Ints) -> Plane:
    """The plane along which the network's inputs vary most over `rows`."""
    inputs = steps.encode(data.schema, data.x[rows], np.float64)
    centre = inputs.mean(axis=0)
    directions = principal_directions(inputs - centre)

    def project(raw: Floats) -> Floats:
        return (steps.encode(data.schema, raw, np.float64) - centre) @ directions.T

    labels = ("principal component 1", "principal component 2")
    extent = extent_around((inputs - centre) @ directions.T)
    return Plane(labels, extent, project, lambda points: centre + points @ directions)


def principal_directions(centred: Floats) -> Floats:
    """The two directions of most variance, by power iteration: a full SVD would stall a frame."""
    basis = np.random.default_rng(0).normal(size=(centred.shape[1], 8))
    for _ in range(6):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    found = np.linalg.svd(centred @ basis, full_matrices=False)[2][:2] @ basis.T
    directions = np.zeros((2, centred.shape[1]))
    directions[: len(found)] = found
    return directions
