"""Make random data sets, train a perceptron on each, and measure how it did.

The inputs are Gaussian. A random teacher gives the labels, and each is then flipped with some
probability. A probability of ½ leaves nothing of the teacher: those are the labels of Cover's
counting argument.
"""

import math
from typing import NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.perceptron import (
    Examples,
    Kind,
    Rule,
    Student,
    forget,
    has_learned,
    learn,
    new_student,
    potential,
)
from nnstudio.engine.random import NORMAL_BLOCK, branch, fill_normal, uniform
from nnstudio.engine.rows import EFFORT, dot
from nnstudio.engine.simd import aligned_zeros, numbers

OUTCOMES = ("learned", "sweeps", "eps_g", "kappa")
_PROGRESS = np.dtype([(name, "i8") for name in ("set", "filled", "labelled", "sweep", "turn")])
_PIECE = 2**12  # Gaussian numbers made at once
GAUSSIAN_EFFORT = 8


class Plan(NamedTuple):
    rule: Rule
    sweeps: int  # at most
    noise: float  # the probability of flipping a label
    clamped: bool  # whether the last input is always 1
    seed: np.uint64
    first: int  # the number of the first of these data sets


class Bench(NamedTuple):
    """Room for one data set at a time, and for the results of several."""

    gaussians: Floats  # holds the inputs and then the teacher
    data: Examples
    teacher: Floats
    student: Student
    progress: Array
    outcomes: Floats  # (sets, OUTCOMES)
    strengths: Floats  # (sets, P)
    stabilities: Floats  # (sets, P)


def new_bench(kind: int, sets: int, p: int, n: int) -> Bench:
    gaussians = aligned_zeros(-(-(p + 1) * n // NORMAL_BLOCK) * NORMAL_BLOCK, np.float64)
    data = Examples(gaussians[: p * n].reshape(p, n), np.empty(p))
    teacher, student = gaussians[p * n : (p + 1) * n], new_student(kind, p, n)
    results = (np.empty((sets, width)) for width in (len(OUTCOMES), p, p))
    return Bench(gaussians, data, teacher, student, np.zeros(1, _PROGRESS), *results)


@inline
def draw(plan: Plan, bench: Bench, index: int, filled: int) -> int:
    """Make the next piece of a data set's Gaussian numbers, and return how many there are now."""
    if filled == 0:
        branch(bench.student.random, plan.seed, plan.first + index)
    count = min(_PIECE, len(bench.gaussians) - filled)
    fill_normal(bench.student.random, numbers(bench.gaussians, filled, count))
    return filled + count


@inline
def label(plan: Plan, bench: Bench) -> None:
    xi, s = bench.data
    for mu in range(len(s)):
        if plan.clamped:
            xi[mu, -1] = 1
        flipped = uniform(bench.student.random) < plan.noise
        s[mu] = 1.0 if (dot(bench.teacher, xi[mu]) >= 0) != flipped else -1.0


@inline
def measure(plan: Plan, bench: Bench, index: int) -> tuple[float, float]:
    """The generalization error ε_g = ∠(w, w*)/π, and the stability κ: the lowest of all E/|w|."""
    student, teacher = bench.student, bench.teacher
    w = student.pocket if plan.rule.kind == Kind.POCKET else student.w
    length, kappa = max(math.sqrt(dot(w, w)), 1e-300), math.inf
    for mu in range(len(student.x)):
        bench.strengths[index, mu] = student.x[mu]
        bench.stabilities[index, mu] = potential(w, bench.data, mu) / length
        kappa = min(kappa, bench.stabilities[index, mu])
    cosine = dot(w, teacher) / length / math.sqrt(dot(teacher, teacher))
    return math.acos(max(-1.0, min(cosine, 1.0))) / math.pi, kappa


@kernel
def study(plan: Plan, bench: Bench) -> bool:
    """Go on for a few milliseconds. True once every data set has its results."""
    now, data, student = bench.progress[0], bench.data, bench.student
    p, room = len(data.s), len(student.w)
    affordable = EFFORT // room  # examples to look at

    while now.set < len(bench.outcomes) and affordable > 0:
        if now.filled < len(bench.gaussians):
            before, now.filled = now.filled, draw(plan, bench, now.set, now.filled)
            affordable -= GAUSSIAN_EFFORT * (now.filled - before) // room
        elif not now.labelled:
            label(plan, bench)
            forget(student)
            now.labelled, now.sweep = 1, 0
            affordable -= p
        elif now.turn < p:
            turn = now.turn
            while turn < p and affordable > 0:
                affordable -= learn(plan.rule, data, student, turn)[2]
                turn += 1
            now.turn = turn
        else:
            learned = has_learned(plan.rule, data, student)
            now.sweep, now.turn = now.sweep + 1, 0
            if learned or now.sweep == plan.sweeps:
                outcome = bench.outcomes[now.set]
                outcome[0], outcome[1] = learned, now.sweep
                outcome[2], outcome[3] = measure(plan, bench, now.set)
                now.set, now.filled, now.labelled = now.set + 1, 0, 0
                affordable -= p
    return now.set == len(bench.outcomes)
