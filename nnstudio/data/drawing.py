"""Points drawn and erased by hand."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.arrays import Array
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.errors import InputError

DRAWN = "drawn"
CANVAS = 3.0  # an empty canvas reaches this far from the origin
MAX_CLASSES = 6


def blank() -> Dataset:
    schema = Schema.of_numbers(["x1", "x2"], "y", ["0", "1"])
    return Dataset(DRAWN, schema, np.empty((0, 2)), np.empty((0, 1)))


def can_draw_on(data: Dataset) -> bool:
    return data.schema.is_plane and data.schema.task == "classify"


@dataclass(frozen=True)
class Stroke:
    """One touch of the mouse: add a point of class `label` or, without one, erase around it."""

    x: float
    y: float
    label: int | None = None
    reach: tuple[float, float] = (0.1, 0.1)  # of the eraser, along each axis

    def keeps(self, data: Dataset) -> Array:
        """Which of the rows survive. A new point goes after them."""
        if self.label is not None:
            return np.ones(len(data), dtype=bool)
        return np.hypot(*((data.x - (self.x, self.y)) / self.reach).T) > 1

    def apply(self, data: Dataset) -> Dataset:
        classes = list(data.schema.classes)
        label = self.label
        if not can_draw_on(data) or not 0 <= (label or 0) < max(MAX_CLASSES, len(classes)):
            raise InputError("Points can be drawn only on 2-D data with classes.")
        keep = self.keeps(data)
        x, y = data.x[keep], data.y[keep]
        if label is not None:
            x, y = np.vstack([x, (self.x, self.y)]), np.vstack([y, label])
            unused = (str(k) for k in range(len(classes), 100) if str(k) not in classes)
            classes += [next(unused) for _ in range(label + 1 - len(classes))]
        schema = data.schema.model_copy(update={"classes": tuple(classes)})
        return replace(data, schema=schema, x=x, y=y, groups=None, is_builtin=False, origin={})
