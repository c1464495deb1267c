"""The multi-layer perceptron: forward pass, loss, deltas and gradients.

The names are the textbook's. In layer l, z = W·a⁽ˡ⁻¹⁾ + b and a = g(z), and δ = ∂L/∂z.
Each is a matrix for n examples at once: `z[j, s]` is unit j's sum for the s-th vector of
sixteen examples. `optimizers.py` turns the gradient into a step; `training.py` repeats it all.
"""

from typing import NamedTuple

from nnstudio.arrays import Floats, Ints
from nnstudio.engine.activations import Activation, activate, slope, softmax
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.linalg import affine, multiply, multiply_transposed, transpose
from nnstudio.engine.losses import Loss, cross_entropy, is_right, squared_error
from nnstudio.engine.network import (
    SLAB,
    Network,
    Workspace,
    biases,
    by_example,
    by_unit,
    flat,
    vectors_for,
    weights,
)
from nnstudio.engine.simd import (
    LANES,
    like,
    load_some,
    numbers,
    total,
    vector_matrix,
    vectors,
    where,
)


@inline
def forward(net: Network, work: Workspace, n: int) -> None:
    """zⱼ = Σᵢ wⱼᵢ·aᵢ + bⱼ and aⱼ = g(zⱼ), from the first layer to the last."""
    last = len(net.sizes) - 1
    for layer in range(1, last + 1):
        w, b = weights(net, net.theta, layer), biases(net, net.theta, layer)
        a = by_unit(net, work.a, layer, n)
        z = by_unit(net, work.z, layer, n) if layer == last else a  # only the loss needs z again
        g = net.output if layer == last else net.hidden

        affine(z, w, by_unit(net, work.a, layer - 1, n), b)
        every_z, every_a = flat(z), flat(a)
        for k in range(len(every_z)):
            every_a[k] = activate(g, every_z[k])
        if g == Activation.SOFTMAX:
            softmax(a, z)


@inline
def compare(net: Network, work: Workspace, n: int, loss: int) -> tuple[float, float]:
    """Set the output layer's δ. Return the summed loss and the number of right answers."""
    last = len(net.sizes) - 1
    z, a = by_unit(net, work.z, last, n), by_unit(net, work.a, last, n)
    delta = by_unit(net, work.delta, last, n)
    y, weight = vector_matrix(work.y, 0, len(a), a.shape[1]), vectors(work.weight, 0, a.shape[1])

    error = right = like(weight[0], 0)
    for s in range(len(weight)):
        if loss == Loss.CROSS_ENTROPY:
            error += cross_entropy(delta, z, a, y, weight[s], s)
        else:
            error += squared_error(delta, a, y, weight[s], s, net.output)
        right += where(weight[s] > 0, is_right(z, y, s), 0)
    return total(error), total(right)


@inline
def backward(net: Network, work: Workspace, n: int) -> None:
    """δᵢ = (Σⱼ wⱼᵢ·δⱼ)·g′(zᵢ), from the last hidden layer back to the first."""
    for layer in range(len(net.sizes) - 2, 0, -1):
        delta, a = by_unit(net, work.delta, layer, n), by_unit(net, work.a, layer, n)
        w_next = weights(net, net.theta, layer + 1)

        multiply_transposed(delta, w_next, by_unit(net, work.delta, layer + 1, n))
        for i in range(len(delta)):
            for s in range(delta.shape[1]):
                delta[i, s] *= slope(net.hidden, a[i, s])


@inline
def gradients(net: Network, work: Workspace, n: int, gradient: Floats, add: bool) -> None:
    """∂L/∂wⱼᵢ = δⱼ·aᵢ and ∂L/∂bⱼ = δⱼ, summed over the examples. `add` continues a sum."""
    for layer in range(1, len(net.sizes)):
        delta = by_unit(net, work.delta, layer, n)
        a_before = by_example(net, work.a_by_example, layer - 1, n)
        if layer > 1:  # the inputs came with a row for each example
            transpose(a_before, by_unit(net, work.a, layer - 1, n))

        multiply(weights(net, gradient, layer), delta, a_before, add)
        gradient_b = biases(net, gradient, layer)
        for j in range(len(delta)):
            summed = delta[j, 0]
            for s in range(1, delta.shape[1]):
                summed += delta[j, s]
            gradient_b[j] = gradient_b[j] + total(summed) if add else total(summed)


class Examples(NamedTuple):
    x: Floats  # (rows, inputs)
    y: Floats  # (rows, outputs) or, to stand for a one-hot row, (rows, 1) with the class's number
    weight: Floats  # (rows,)


@inline
def present(net: Network, work: Workspace, x: Floats, rows: Ints) -> None:
    """Make the given rows of x the activations of layer 0."""
    n, width = len(rows), x.shape[1]
    inputs = by_example(net, work.a_by_example, 0, n)
    whole, rest = divmod(width, LANES)
    if whole:
        for s in range(n):
            row = vectors(x, rows[s] * width, whole)
            for i in range(whole):
                inputs[s, i] = row[i]
    if rest:
        for s in range(n):
            inputs[s, whole] = load_some(x, (rows[s] + 1) * width - rest, rest)
    transpose(by_unit(net, work.a, 0, n), inputs)


@inline
def expect(net: Network, work: Workspace, examples: Examples, rows: Ints) -> None:
    """Put the targets and weights of the given rows where `compare` looks for them."""
    outputs, columns = net.sizes[-1], vectors_for(len(rows))
    for array, count in ((work.y, outputs * columns), (work.weight, columns)):
        block = vectors(array, 0, count)
        for s in range(count):
            block[s] = like(block[s], 0)
    for s in range(len(rows)):
        work.weight[s] = examples.weight[rows[s]]
    if examples.y.shape[1] < outputs:
        for s in range(len(rows)):
            work.y[int(examples.y[rows[s], 0]) * columns * LANES + s] = 1
        return
    for j in range(outputs):
        y = numbers(work.y, j * columns * LANES, len(rows))
        for s in range(len(rows)):
            y[s] = examples.y[rows[s], j]


@inline
def backpropagate(
    net: Network,
    work: Workspace,
    examples: Examples,
    rows: Ints,
    loss: int,
    gradient: Floats,
    add: bool,
) -> tuple[float, float]:
    """Take one slab from inputs to loss and, unless `gradient` is empty, back to the gradient."""
    present(net, work, examples.x, rows)
    expect(net, work, examples, rows)
    forward(net, work, len(rows))
    score = compare(net, work, len(rows), loss)
    if len(gradient):
        backward(net, work, len(rows))
        gradients(net, work, len(rows), gradient, add)
    return score


@kernel
def measure(
    net: Network, work: Workspace, examples: Examples, rows: Ints, loss: int, gradient: Floats
) -> float:
    """The loss, and the gradient if there is room for one, both summed over any number of rows."""
    error = 0.0
    for start in range(0, len(rows), SLAB):
        slab = numbers(rows, start, min(SLAB, len(rows) - start))
        error += backpropagate(net, work, examples, slab, loss, gradient, start > 0)[0]
    return error


@kernel
def predict(net: Network, work: Workspace, x: Floats, rows: Ints, units: Ints, out: Floats) -> None:
    """out[k, r] = what unit `units[k]` does for input `x[rows[r]]`. Units count as in `unit_at`."""
    for start in range(0, len(rows), SLAB):
        n = min(SLAB, len(rows) - start)
        present(net, work, x, numbers(rows, start, n))
        forward(net, work, n)
        for k, unit in enumerate(units):
            source = numbers(work.a, unit * vectors_for(n) * LANES, n)
            target = numbers(out, k * len(rows) + start, n)
            for s in range(n):
                target[s] = source[s]
