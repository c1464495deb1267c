"""One example's way through backpropagation, with every number taken from the engine in float64."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio import engine
from nnstudio.arrays import Floats
from nnstudio.experiments.mlp.model import Model

NUDGE = 1e-5  # of a weight, for the finite difference


class Worksheet:
    """Lists are indexed by layer, as in the equations: `a[0]` is the input, and `w[1]` leads from
    it. Each weight matrix has the biases as a last column."""

    def __init__(self, model: Model, x: Floats, y: Floats, loss: str, rate: float) -> None:
        """`x` is a preprocessed input, and `y` holds a target for each output."""
        self.model, self.y, self.loss_name, self.rate = model, y, loss, rate
        self.depth = len(model.weights)
        self._example = engine.mlp.Examples(np.array([x], float), np.array([y], float), np.ones(1))
        net = model.network(np.float64)
        work, gradient = engine.network.workspace(net), engine.network.like_theta(net)
        self.loss = self._measure(net, work, gradient)

        layers = range(self.depth + 1)
        self.a = [engine.network.first_example(net, work.a, layer) for layer in layers]
        self.delta = [engine.network.first_example(net, work.delta, layer) for layer in layers]
        self.z = [self.a[0], *(self._sums(layer) for layer in layers[1:])]
        self.w, self.gradient = self._matrices(net, net.theta), self._matrices(net, gradient)
        engine.optimizers.descend(net, gradient, float(rate))  # an int would compile it again
        self.updated = self._matrices(net, net.theta)

    def _measure(self, net: Any, work: Any, gradient: Floats) -> float:
        loss = engine.losses.code(self.loss_name)
        return engine.mlp.measure(net, work, self._example, np.arange(1), loss, gradient)

    def _sums(self, layer: int) -> Floats:
        """Training does not keep a hidden z, so ask the network that ends there, with g(z) = z."""
        model = self.model
        front = replace(model, weights=model.weights[:layer], biases=model.biases[:layer])
        return replace(front, output="linear").respond(self._example.x)[0]

    @staticmethod
    def _matrices(net: Any, theta: Floats) -> list[Floats]:
        layers = zip(*engine.network.unpack(net, theta), strict=True)
        return [np.empty((0, 0)), *(np.column_stack(layer) for layer in layers)]

    def activation(self, layer: int) -> str:
        return self.model.output if layer == self.depth else self.model.activation

    def model_with(self, matrices: list[Floats]) -> Model:
        weights, biases = [m[:, :-1] for m in matrices[1:]], [m[:, -1] for m in matrices[1:]]
        return replace(self.model, weights=weights, biases=biases)

    def model_where(self, layer: int, j: int, i: int, value: float) -> Model:
        """The model with one weight changed."""
        matrices = [*self.w[:layer], self.w[layer].copy(), *self.w[layer + 1 :]]
        matrices[layer][j, i] = value
        return self.model_with(matrices)

    def nudged_losses(self, layer: int, j: int, i: int) -> tuple[float, float]:
        """The loss with one weight a little higher, and a little lower."""
        losses = []
        for nudge in (NUDGE, -NUDGE):
            net = self.model_where(layer, j, i, self.w[layer][j, i] + nudge).network(np.float64)
            losses.append(self._measure(net, engine.network.workspace(net), net.theta[:0]))
        return losses[0], losses[1]
