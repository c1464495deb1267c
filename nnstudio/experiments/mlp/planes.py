"""Planes to draw a network's answers on, chosen with an eye on the target."""

from dataclasses import replace

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Dataset
from nnstudio.data.plane import Plane, extent_around, of_features
from nnstudio.data.preprocessing import Preprocessing


def against_target(data: Dataset, steps: Preprocessing, rows: Ints) -> Plane:
    """With only one feature, the vertical axis is free to show the target."""
    diagonal = of_features(data, steps, rows, (0, 0))
    return replace(
        diagonal,
        labels=(diagonal.labels[0], data.schema.targets[0]),
        extent=extent_around(np.column_stack([data.x[rows, 0], data.y[rows, 0]])),
        lift=lambda points: diagonal.lift(points[:, [0, 0]]),
    )


def of_classes(data: Dataset, steps: Preprocessing, rows: Ints, training: Ints) -> Plane:
    """The plane on which the classes of the `training` rows lie furthest apart, wide enough for
    `rows`. A place on it stands for the mean of the inputs that are projected there."""
    inputs = steps.encode(data.schema, data.x[training], np.float64)
    centre = inputs.mean(axis=0)
    centred = inputs - centre
    directions = _discriminants(centred, data.labels[training])
    back = np.linalg.pinv(centred @ directions) @ centred

    def project(raw: Floats) -> Floats:
        return (steps.encode(data.schema, raw, np.float64) - centre) @ directions

    second = "discriminant 2" if len(data.schema.classes) > 2 else "main direction across it"
    extent = extent_around(project(data.x[rows]))
    return Plane(("discriminant 1", second), extent, project, lambda at: centre + at @ back)


def _discriminants(centred: Floats, labels: Ints) -> Floats:
    """Fisher's two best directions, as columns: once the inputs have the same spread every way,
    those along which the classes' means differ most."""
    count, width = centred.shape
    _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
    variances = sizes**2 / count
    ridge = variances.mean() * width / count or 1  # few rows cannot vouch for a small variance
    whiten = axes.T / np.sqrt(variances + ridge)
    groups = [centred[labels == label] for label in np.unique(labels)]
    means = np.array([np.sqrt(len(group)) * group.mean(axis=0) for group in groups]) @ whiten
    # Two classes differ along one direction only. The principal components then break the tie.
    tie_break = np.eye(2, len(sizes)) * [[1e-4], [1e-6]]
    best = np.linalg.svd(np.vstack([means, tie_break]), full_matrices=False)[2][:2]
    return np.pad(whiten @ best.T, ((0, 0), (0, 2 - len(best))))
