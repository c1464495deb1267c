"""The XOR grid: 4 hidden sizes × 3 learning rates × 100 seeds, at most 5,000 epochs each.

Every contender starts from the same weights and may stop a size once all its trials have solved
XOR. Only nnstudio's time includes drawing those weights. The score is the mean number of epochs
trained, with a trial that never converges at the limit.
"""

from functools import cache

import numpy as np

from benchmarks.workload import OURS, Workload
from nnstudio.cli.xor_benchmark import measure
from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import starting_weights, weight_source
from nnstudio.experiments.mlp.xor_grid import GridSettings

GRID = GridSettings(trials=100)
X, Y = (array.astype(np.float32) for array in (builtin.load("xor").x, builtin.load("xor").y))
RATES = np.repeat(np.float32(GRID.lr), GRID.trials)


def starts(hidden: int):
    """W₁, W₂, b₁ and b₂, each with the trials along its first axis."""
    sources = [weight_source(seed)[1] for seed in range(GRID.trials)]
    draws = [starting_weights((2, hidden, 1), "uniform", random) for random in sources]
    trials = [weights + biases for weights, biases in draws] * len(GRID.lr)
    return [np.float32(arrays) for arrays in zip(*trials, strict=True)]


def ours():
    return lambda: measure(GRID).epochs


@cache
def _jax_trainer():
    import jax
    import jax.numpy as jnp

    def loss(theta):
        w1, w2, b1, b2 = theta
        z = jax.nn.sigmoid(X @ w1.T + b1) @ w2.T + b2
        return 0.5 * jnp.mean((jax.nn.sigmoid(z) - Y) ** 2), ((z >= 0) == Y).all()

    def epoch(theta, lr, solved_in, number):
        gradient, right = jax.grad(loss, has_aux=True)(theta)
        theta = jax.tree.map(lambda w, g: w - lr * g, theta, gradient)
        return theta, jnp.where(right & (solved_in == 0), number, solved_in)

    @jax.jit
    def train(theta):
        def step(state):
            theta, solved_in, number = state
            each = jax.vmap(epoch, (0, 0, 0, None))
            return *each(theta, RATES, solved_in, number), number + 1

        def goes_on(state):
            return (state[2] <= GRID.epochs) & (state[1] == 0).any()

        return jax.lax.while_loop(goes_on, step, (theta, jnp.zeros(len(RATES), int), 1))[1]

    return train


def with_jax():
    import jax

    train = _jax_trainer()
    sizes = jax.block_until_ready(jax.device_put([starts(hidden) for hidden in GRID.hidden]))
    return lambda: jax.block_until_ready([train(theta) for theta in sizes])


def with_numpy():
    """With the trials along the last axis, which is much the faster way round."""
    sizes = [[np.moveaxis(array, 0, -1).copy() for array in starts(h)] for h in GRID.hidden]

    def train(w1, w2, b1, b2):
        solved_in, w2, rate = np.zeros(len(RATES), int), w2[0], RATES / len(X)
        for epoch in range(1, GRID.epochs + 1):
            a = 1 / (1 + np.exp(-(X @ w1 + b1[:, None])))  # unit, row, trial
            z = np.einsum("jt,jst->st", w2, a) + b2
            solved_in[((z >= 0) == Y).all(axis=0) & (solved_in == 0)] = epoch
            if solved_in.all():
                break
            out = 1 / (1 + np.exp(-z))
            delta2 = rate * (out - Y) * out * (1 - out)
            delta1 = w2[:, None] * delta2 * a * (1 - a)
            w2 -= np.einsum("st,jst->jt", delta2, a)
            b2 -= delta2.sum(axis=0)
            w1 -= X.T @ delta1
            b1 -= delta1.sum(axis=1)
        return solved_in

    return lambda: [train(*theta) for theta in sizes]


def mean_epochs(solved_in) -> float:
    solved_in = np.asarray(solved_in)
    return float(np.where(solved_in > 0, solved_in, GRID.epochs).mean())


WORKLOADS = {
    "xor-grid": Workload(
        f"XOR grid, {GRID.runs:,} runs of at most {GRID.epochs:,} epochs",
        {OURS: ours, "jax": with_jax, "numpy": with_numpy},
        mean_epochs,
        tolerance=5,
    )
}
