"""Where a network's numbers live in memory.

All weights and biases share one flat array, θ, so an optimizer is a single loop. The values of
a layer form a matrix with a row for each unit and the examples along the row, sixteen to a vector.
Layer 0 is the input.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nnstudio.arrays import Floats, Ints
from nnstudio.engine.activations import Activation
from nnstudio.engine.compiler import inline, view
from nnstudio.engine.simd import (
    LANES,
    Vectors,
    aligned_zeros,
    long_vectors,
    numbers,
    padded,
    vector_matrix,
)

SLAB = 64  # examples that pass through the network together; a larger batch takes several slabs


class Network(NamedTuple):
    sizes: Ints  # units in each layer
    unit_at: Ints  # how many units, padding included, come before each layer; last, the total
    weights_at: Ints  # where each layer's weights start in θ; last, where the biases start
    hidden: int  # the Activation of the hidden layers
    output: int  # the Activation of the last layer
    theta: Floats


class Workspace(NamedTuple):
    """What passing one slab through a network leaves behind."""

    z: Floats  # of the last layer
    a: Floats
    a_by_example: Floats  # a, transposed
    delta: Floats
    y: Floats
    weight: Floats  # how much each example counts


@inline
def vectors_for(count: int) -> int:
    return (count + LANES - 1) >> 4


@view
def weights(net: Network, theta: Floats, layer: int) -> Vectors:
    """W[j, i] joins unit i of the layer before to unit j. `theta` may also be a gradient."""
    columns = vectors_for(net.sizes[layer - 1])
    return vector_matrix(theta, net.weights_at[layer], net.sizes[layer], columns)


@view
def biases(net: Network, theta: Floats, layer: int) -> Floats:
    start = net.weights_at[-1] + net.unit_at[layer] - net.unit_at[1]
    return numbers(theta, start, net.sizes[layer])


@view
def by_unit(net: Network, values: Floats, layer: int, n: int) -> Vectors:
    """A layer's values for n examples, with a row for each unit."""
    columns = vectors_for(n)
    return vector_matrix(values, net.unit_at[layer] * columns * LANES, net.sizes[layer], columns)


@view
def by_example(net: Network, values: Floats, layer: int, n: int) -> Vectors:
    """A layer's values for n examples, with a row for each example."""
    return vector_matrix(values, net.unit_at[layer] * SLAB, n, vectors_for(net.sizes[layer]))


@view
def flat(values: Vectors) -> Vectors:
    """A layer's values in one row of long vectors. The last may run on into the padding."""
    return long_vectors(values, 0, (values.shape[0] * values.shape[1] + 1) >> 1)


def build(
    layer_weights: Sequence[Floats],
    layer_biases: Sequence[Floats],
    hidden: str,
    output: str,
    dtype: Any,
) -> Network:
    """Lay out ordinary weight matrices and bias vectors for the kernels."""
    sizes = [layer_weights[0].shape[1], *map(len, layer_biases)]
    unit_at = np.cumsum([0, *map(padded, sizes)])
    weights_at = np.cumsum([0, 0, *(units * padded(inputs) for inputs, units in pairwise(sizes))])
    theta = aligned_zeros(weights_at[-1] + unit_at[-1] - unit_at[1], dtype)
    kinds = (int(Activation[name.upper()]) for name in (hidden, output))
    net = Network(np.array(sizes), unit_at, weights_at, next(kinds), next(kinds), theta)
    fill(net, theta, layer_weights, layer_biases)
    return net


def unpack(net: Network, theta: Floats) -> tuple[list[Floats], list[Floats]]:
    """Views of `theta` as ordinary weight matrices and bias vectors."""
    layer_weights, layer_biases = [], []
    for layer, (inputs, units) in enumerate(pairwise(net.sizes), start=1):
        block = theta[net.weights_at[layer] : net.weights_at[layer + 1]]
        layer_weights.append(block.reshape(units, -1)[:, :inputs])
        start = net.weights_at[-1] + net.unit_at[layer] - net.unit_at[1]
        layer_biases.append(theta[start : start + units])
    return layer_weights, layer_biases


def fill(
    net: Network, theta: Floats, layer_weights: Sequence[Floats], layer_biases: Sequence[Floats]
) -> None:
    """The reverse of `unpack`."""
    to_weights, to_biases = unpack(net, theta)
    for to, values in zip(to_weights + to_biases, [*layer_weights, *layer_biases], strict=True):
        to[...] = values


def first_example(net: Network, values: Floats, layer: int) -> Floats:
    """A layer's values after a slab of just one example."""
    return values[net.unit_at[layer] * LANES :: LANES][: net.sizes[layer]]


def like_theta(net: Network) -> Floats:
    """Zeros, one for each weight and bias."""
    return aligned_zeros(len(net.theta), net.theta.dtype)


def workspace(net: Network) -> Workspace:
    rows = [net.unit_at[-1]] * 4 + [net.sizes[-1], 1]
    return Workspace(*(aligned_zeros(count * SLAB, net.theta.dtype) for count in rows))
