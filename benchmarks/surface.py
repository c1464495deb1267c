"""The decision surface: one forward pass of a 2-8-8-1 tanh network over 256 × 256 points."""

from functools import cache

import numpy as np

from benchmarks.workload import OURS, Workload
from nnstudio.data import builtin, plane
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import MlpSettings

POINTS = plane.grid((-5, 5, -5, 5), 256).astype(np.float32)


@cache
def model():
    settings = MlpSettings(hidden=(8, 8), activation="tanh", init="uniform")
    return MlpExperiment(settings, builtin.load("spiral")).model()


def forward(library, x, weights, biases):
    """With the points along the rows, which is the faster layout for every peer."""
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        x = library.tanh(w @ x + b[:, None])
    return 1 / (1 + library.exp(-(weights[-1] @ x + biases[-1][:, None])))


def arguments():
    network = model()
    return POINTS.T.copy(), [w.copy() for w in network.weights], [b.copy() for b in network.biases]


def ours():
    network = model()
    return lambda: network.respond(POINTS)


@cache
def _jax_forward():
    import jax

    return jax.jit(lambda *given: forward(jax.numpy, *given))


def with_jax():
    import jax

    given = jax.block_until_ready(jax.device_put(arguments()))
    return lambda: _jax_forward()(*given).block_until_ready()


def with_numpy():
    given = arguments()
    return lambda: forward(np, *given)


def with_torch():
    import torch

    x, weights, biases = arguments()
    given = torch.tensor(x), list(map(torch.tensor, weights)), list(map(torch.tensor, biases))
    return lambda: forward(torch, *given)


CONTENDERS = {OURS: ours, "jax": with_jax, "numpy": with_numpy, "torch": with_torch}
WORKLOADS = {
    "surface": Workload(__doc__, CONTENDERS, lambda out: float(np.asarray(out).mean()), 1e-5)
}
