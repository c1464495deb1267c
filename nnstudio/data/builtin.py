"""The data sets that come with the studio. To add one, write its function and list it below."""

import csv
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from nnstudio.arrays import Array
from nnstudio.data.dataset import Dataset, Schema
from nnstudio.resources import resource
from nnstudio.settings import Settings, setting

GATES = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "nand": (1, 1, 1, 0), "xor": (0, 1, 1, 0)}
TABLES = ("iris", "wine", "digits")


class ShapeSettings(Settings):
    size: int = setting(500, "Points", "How many points to generate.", ge=4, le=1_000_000)
    noise: float = setting(
        0.1,
        "Noise",
        "The spread of the random offset given to each point. The shapes are about 10 wide.",
        ge=0,
        le=10,
    )


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def noisy_xor(n: int, random: Generator) -> tuple[Array, Array]:
    corner = np.arange(n) % 4
    signs = np.column_stack([corner // 2, corner % 2]) * 2 - 1
    return signs * random.uniform(0.3, 5, (n, 2)), signs[:, 0] != signs[:, 1]


def circle(n: int, random: Generator) -> tuple[Array, Array]:
    inside = np.arange(n) % 2
    radius = np.where(inside, 2.5 * np.sqrt(random.random(n)), random.uniform(3.5, 5, n))
    return _polar(radius, random.uniform(0, 2 * np.pi, n)), inside


def blobs(n: int, random: Generator) -> tuple[Array, Array]:
    blob = np.arange(n) % 3
    return _polar(np.full(n, 3), 2 * np.pi * blob / 3) + random.normal(0, 0.9, (n, 2)), blob


def moons(n: int, random: Generator) -> tuple[Array, Array]:
    lower = np.arange(n) % 2
    upper_moon = _polar(np.full(n, 3.2), random.uniform(0, np.pi, n)) - (1.6, 0.8)
    return np.where(lower[:, None], -upper_moon, upper_moon), lower


def spiral(n: int, random: Generator) -> tuple[Array, Array]:
    """Two arms of 1.75 turns."""
    arm, along = np.arange(n) % 2, random.random(n)
    return _polar(5 * along, 2 * np.pi * 1.75 * along + np.pi * arm), arm


def surface(n: int, random: Generator) -> tuple[Array, Array]:
    points = random.uniform(-5, 5, (n, 2))
    return points, np.sin(0.7 * points[:, 0]) * np.cos(0.5 * points[:, 1])


SHAPES: dict[str, Callable[[int, Generator], tuple[Array, Array]]] = {
    "noisy-xor": noisy_xor,
    "circle": circle,
    "blobs": blobs,
    "moons": moons,
    "spiral": spiral,
    "surface": surface,
}
NAMES = (*GATES, *SHAPES, *TABLES)


def load(name: str, shape: ShapeSettings | None = None, seed: int = 0) -> Dataset:
    """A built-in data set. Only the 2-D shapes depend on `shape` and `seed`."""
    if name in GATES:
        return _plane(name, np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array(GATES[name]))
    if name in TABLES:
        return _table(name)
    shape = shape or ShapeSettings()
    random = np.random.default_rng(seed)
    points, y = SHAPES[name](shape.size, random)
    data = _plane(name, points + random.normal(0, shape.noise, points.shape), y)
    return replace(data, origin={"data": name, **shape.differences(ShapeSettings())})


def shape_of(data: Dataset) -> ShapeSettings | None:
    """The settings that generated this data, if it is one of the 2-D shapes."""
    if not data.is_builtin or data.name not in SHAPES:
        return None
    return ShapeSettings(**{key: value for key, value in data.origin.items() if key != "data"})


def reseeded(data: Dataset, seed: int) -> Dataset:
    """The data that `seed` would have given."""
    shape = shape_of(data)
    return load(data.name, shape, seed) if shape else data


def _dataset(name: str, schema: Schema, x: Array, y: Array) -> Dataset:
    x, y = x.astype(float), y.astype(float)[:, None]
    return Dataset(name, schema, x, y, is_builtin=True, origin={"data": name})


def _plane(name: str, points: Array, y: Array) -> Dataset:
    classes = [] if y.dtype.kind == "f" else [str(k) for k in range(int(y.max()) + 1)]
    return _dataset(name, Schema.of_numbers(["x1", "x2"], "y", classes), points, y)


@cache
def _table(name: str) -> Dataset:
    header, *rows = csv.reader(resource("data", f"{name}.csv").read_text("utf-8").splitlines())
    classes, labels = np.unique([row[-1] for row in rows], return_inverse=True)
    schema = Schema.of_numbers(header[:-1], header[-1], classes.tolist())
    return _dataset(name, schema, np.array([row[:-1] for row in rows], dtype=float), labels)
