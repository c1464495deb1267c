"""From a gradient to a step: clipping, weight decay, then plain descent, momentum or Adam."""

import math
from enum import IntEnum
from typing import NamedTuple

from nnstudio.arrays import Floats
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.network import Network, vectors_for
from nnstudio.engine.simd import Vectors, fma, like, sqrt, total, vectors, where

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants


class Optimizer(IntEnum):
    SGD = 0
    MOMENTUM = 1
    ADAM = 2


class Rule(NamedTuple):
    optimizer: int
    lr: float
    momentum: float
    l1: float
    l2: float
    clip: float  # the longest gradient allowed; 0 for no limit


class Memory(NamedTuple):
    """What an optimizer carries from step to step."""

    mean: Floats  # of the gradient; for momentum, the velocity
    mean_square: Floats
    beta_powers: Floats  # β₁ᵗ and β₂ᵗ after t steps


@inline
def length(gradient: Vectors) -> float:
    squares = like(gradient[0], 0)
    for i in range(len(gradient)):
        squares = fma(gradient[i], gradient[i], squares)
    return math.sqrt(total(squares))


@inline
def update(net: Network, summed: Floats, n: int, rule: Rule, decay: float, memory: Memory) -> None:
    """Take one step, given the gradient `summed` over n examples, at `decay` times the rate."""
    count, weight_count = vectors_for(len(summed)), vectors_for(net.weights_at[-1])
    theta, gradient = vectors(net.theta, 0, count), vectors(summed, 0, count)
    m, v = vectors(memory.mean, 0, count), vectors(memory.mean_square, 0, count)
    lr, epsilon = rule.lr * decay, EPSILON

    scale = 1 / n
    if rule.clip > 0:
        scale = min(scale, rule.clip / length(gradient))
    if rule.optimizer == Optimizer.ADAM:
        # Both means start at 0, which leaves them too small by a factor 1 − βᵗ.
        memory.beta_powers[0] *= BETA1
        memory.beta_powers[1] *= BETA2
        correction = math.sqrt(1 - memory.beta_powers[1])
        lr *= correction / (1 - memory.beta_powers[0])
        epsilon *= correction

    for i in range(count):
        w, g = theta[i], gradient[i] * scale
        if i < weight_count:  # the penalty λ₁|w| + ½λ₂w² spares the biases
            g = fma(rule.l2, w, g)
            if rule.l1 > 0:
                g = where(w > 0, g + rule.l1, where(w < 0, g - rule.l1, g))

        if rule.optimizer == Optimizer.MOMENTUM:
            m[i] = fma(rule.momentum, m[i], g)
            g = m[i]
        elif rule.optimizer == Optimizer.ADAM:
            m[i] = fma(BETA1, m[i], (1 - BETA1) * g)
            v[i] = fma(BETA2, v[i], (1 - BETA2) * g * g)
            g = m[i] / (sqrt(v[i]) + epsilon)
        theta[i] = fma(-lr, g, w)


@kernel
def descend(net: Network, gradient: Floats, lr: float) -> None:
    """One step of plain gradient descent, which remembers nothing."""
    unused = Memory(gradient, gradient, gradient)
    update(net, gradient, 1, Rule(Optimizer.SGD.value, lr, 0.0, 0.0, 0.0, 0.0), 1.0, unused)
