"""The engine's outputs and gradients against a float64 reference and finite differences."""

from itertools import pairwise

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.engine import losses, mlp, network

HEADS = [  # output units, their activation, the loss
    (1, "sigmoid", "mse"),
    (3, "sigmoid", "mse"),
    (1, "sigmoid", "cross-entropy"),
    (3, "softmax", "cross-entropy"),
    (2, "linear", "mse"),
]


def make(sizes, hidden, output, rows, dtype=np.float64):
    random = np.random.default_rng(sum(sizes) + rows)
    weights = [random.normal(size=(b, a)) / np.sqrt(a) for a, b in pairwise(sizes)]
    biases = [random.normal(size=b) / 2 for b in sizes[1:]]
    x = random.normal(size=(rows, sizes[0]))
    if output == "linear":
        y = stored = random.normal(size=(rows, sizes[-1]))
    else:
        stored = random.integers(max(2, sizes[-1]), size=(rows, 1))
        y = np.eye(sizes[-1])[stored[:, 0]] if sizes[-1] > 1 else stored
    examples = mlp.Examples(x.astype(dtype), stored.astype(dtype), np.ones(rows, dtype))
    return network.build(weights, biases, hidden, output, dtype), examples, weights, biases, y


def measure(net, examples, loss):
    rows, gradient = np.arange(len(examples.x)), network.like_theta(net)
    error = mlp.measure(net, network.workspace(net), examples, rows, losses.code(loss), gradient)
    weights, biases = network.unpack(net, gradient / len(rows))
    return error / len(rows), weights + biases, gradient / len(rows)


def predict(net, x):
    units = net.unit_at[-2] + np.arange(net.sizes[-1])
    out = np.empty((len(units), len(x)), x.dtype)
    mlp.predict(net, network.workspace(net), x, np.arange(len(x)), units, out)
    return out.T


@pytest.mark.parametrize("depth", [(), (5,), (4, 3, 5)])
@pytest.mark.parametrize("hidden", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(("units", "output", "loss"), HEADS)
def test_gradient_matches_finite_differences(depth, hidden, units, output, loss):
    net, examples, *_ = make((3, *depth, units), hidden, output, rows=7)
    examples.weight[:] = np.linspace(0.5, 2, 7)
    _, parts, _ = measure(net, examples, loss)
    weights, biases = network.unpack(net, net.theta)
    for parameters, part in zip(weights + biases, parts, strict=True):
        for index in np.ndindex(parameters.shape):
            parameters[index] += 1e-6
            above = measure(net, examples, loss)[0]
            parameters[index] -= 2e-6
            below = measure(net, examples, loss)[0]
            parameters[index] += 1e-6
            assert part[index] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 5e-5)])
@given(
    sizes=st.lists(st.integers(1, 130), min_size=1, max_size=4),
    hidden=st.sampled_from(["sigmoid", "tanh", "relu", "linear"]),
    head=st.sampled_from([*HEADS, (37, "softmax", "cross-entropy")]),
    rows=st.integers(1, 300),
)
def test_any_shape_matches_the_reference(dtype, tolerance, sizes, hidden, head, rows):
    units, output, loss = head
    net, examples, weights, biases, y = make((*sizes, units), hidden, output, rows, dtype)
    x = examples.x.astype(float)
    outputs = reference.forward(weights, biases, hidden, output, x)[1][-1]
    close = {"rtol": tolerance, "atol": tolerance}

    np.testing.assert_allclose(predict(net, examples.x), outputs, **close)
    error, parts, flat = measure(net, examples, loss)
    np.testing.assert_allclose(error, reference.loss(outputs, y, loss).mean(), **close)
    expected = reference.gradient(weights, biases, hidden, output, loss, x, y)
    for part, right in zip(parts, expected, strict=True):
        np.testing.assert_allclose(part, right, **close)
    assert np.count_nonzero(flat) == sum(map(np.count_nonzero, parts)), "padding must stay zero"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["sigmoid", "tanh"])
def test_activations_are_accurate_from_tiny_to_huge(dtype, name):
    z = np.concatenate([sign * np.logspace(-20, 1.5, 500) for sign in (1, -1)]).astype(dtype)
    net = network.build([np.ones((1, 1))], [np.zeros(1)], name, name, dtype)
    exact = reference.ACTIVATIONS[name][0](z.astype(float))
    np.testing.assert_allclose(predict(net, z[:, None])[:, 0], exact, rtol=12 * np.finfo(dtype).eps)
    extremes = predict(net, np.array([[np.inf], [-np.inf], [np.nan]], dtype))[:, 0]
    np.testing.assert_allclose(extremes, [1, -1 if name == "tanh" else 0, np.nan], atol=1e-30)


@pytest.mark.parametrize(("output", "weights"), [("sigmoid", [[1]]), ("softmax", [[0], [0], [1]])])
def test_cross_entropy_of_a_confident_mistake_is_exact(output, weights):
    net = network.build([np.array(weights)], [np.zeros(len(weights))], "relu", output, np.float32)
    examples = mlp.Examples(*(np.array(v, np.float32) for v in ([[500]], [[0]], [1])))
    assert measure(net, examples, "cross-entropy")[0] == pytest.approx(500)
