"""Stochastic gradient descent for many committee machines, in ticks of equal work.

An epoch is P steps, then a pass over the P training and the Q test examples. That work comes in
blocks of examples, and each tick does its share of the blocks, so the number of ticks done
says exactly where every student is. Epoch 0 takes no steps: it measures the starting weights.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.engine.committee import (
    BLOCK,
    Examples,
    Machine,
    Workspace,
    descend,
    predict,
    workspace,
)
from nnstudio.engine.committee_primitives import dot, row
from nnstudio.engine.compiler import inline, kernel, subroutine
from nnstudio.engine.random import NORMAL_BLOCK, below, fill_normal
from nnstudio.engine.simd import SHORT, aligned_zeros, numbers, padded

DIVERGED = 1e30  # an error beyond this has blown up
FASTER, SLOWER = 1.05, 0.8  # the adaptive schedule's answer to an E that fell, or rose
LEAST_BOOST, MOST_BOOST = 0.01, 10.0

TALLY = np.dtype(
    [
        ("training", "f8"),  # Σe so far in this epoch
        ("test", "f8"),
        ("error", "f8"),  # E after the last epoch
        ("boost", "f8"),  # what the adaptive schedule has multiplied η by
        ("spare", "f8", 12),  # keeps two threads off one cache line
    ]
)


class Schedule(IntEnum):
    CONSTANT = 0
    DECAY = 1
    ADAPTIVE = 2


class Plan(NamedTuple):
    q: int
    ticks_per_epoch: int
    unit: int
    schedule: int
    half_life: float
    adaptive_v: bool
    fresh: bool  # each step asks the teacher about a new example
    noise: float  # on the teacher's answers


class Students(NamedTuple):
    """The first axis of each array counts the students."""

    p: Ints
    eta: Floats
    w: Floats
    v: Floats
    sound_w: Floats  # the weights after the last epoch that ended with a finite error
    sound_v: Floats
    tally: Array
    random: Ints


class Desk(NamedTuple):
    """The scratch memory of one thread."""

    work: Workspace
    rows: Ints  # of the next block of steps
    fresh: Examples  # a block of them
    n: int  # their length without the padding
    deviates: Floats  # for one of them and its noise
    sigma: Floats  # the outputs for a block


def desk(k: int, m: int, n: int) -> Desk:
    """For students of k units, a teacher of m, and n inputs."""
    fresh = Examples(
        aligned_zeros(BLOCK * padded(n, SHORT), float).reshape(BLOCK, -1), np.zeros(BLOCK)
    )
    deviates = aligned_zeros((n // NORMAL_BLOCK + 1) * NORMAL_BLOCK, float)
    return Desk(workspace(max(k, m)), np.arange(BLOCK), fresh, n, deviates, np.zeros(BLOCK))


class Log(NamedTuple):
    """A row for each epoch that ends."""

    figures: Floats  # (epochs, 3, students): E, E_gen and η
    overlaps: Floats  # (epochs, pairs), of the first student
    pairs: Ints  # (pairs, 2): a student's unit, and another; from K on, those of the teacher


@inline
def rate(plan: Plan, eta: float, epoch: int) -> float:
    """η in the given epoch, before any boost."""
    if plan.schedule == Schedule.DECAY:
        return eta / (1 + max(epoch - 1, 0) / plan.half_life)
    return eta


@inline
def share(plan: Plan, tick: int, pieces: int, lead: int) -> range:
    """Which of an epoch's pieces fall to this tick. A `lead` below its ticks moves all earlier."""
    part, parts = tick % plan.ticks_per_epoch, plan.ticks_per_epoch
    return range((pieces * part + lead) // parts, (pieces * (part + 1) + lead) // parts)


@subroutine
def summed_error(machine: Machine, desk: Desk, examples: Examples, start: int, end: int) -> float:
    """Σe over the block of examples that begins at `start`, but not past `end`."""
    xi = examples.xi[start : min(start + BLOCK, end)]
    predict(machine, desk.work, xi, desk.sigma)
    squares = 0.0
    for s in range(len(xi)):
        squares += (desk.sigma[s] - examples.tau[start + s]) ** 2
    return 0.5 * squares


@subroutine
def ask(teacher: Machine, desk: Desk, count: int, noise: float, random: Ints) -> None:
    """Draw so many fresh examples, and have the teacher answer them."""
    xi, tau = desk.fresh
    for s in range(count):
        fill_normal(random, desk.deviates)
        for j in range(desk.n):
            xi[s, j] = desk.deviates[j]
        tau[s] = noise * desk.deviates[desk.n]
    predict(teacher, desk.work, xi[:count], desk.sigma)
    for s in range(count):
        tau[s] += desk.sigma[s]


@inline
def end_epoch(plan: Plan, students: Students, i: int, figures: Floats, eta: float) -> None:
    tally = students.tally[i]
    error, test_error = tally.training / students.p[i], tally.test / plan.q
    if error < DIVERGED and test_error < math.inf:
        for k in range(students.w.shape[1]):
            students.sound_v[i, k] = students.v[i, k]
            for j in range(students.w.shape[2]):
                students.sound_w[i, k, j] = students.w[i, k, j]
    else:
        error = test_error = math.nan
    if plan.schedule == Schedule.ADAPTIVE and tally.error < math.inf:
        boost = tally.boost * (FASTER if error < tally.error else SLOWER)
        tally.boost = min(max(boost, LEAST_BOOST), MOST_BOOST)
    tally.training, tally.test, tally.error = 0.0, 0.0, error
    figures[0, i], figures[1, i], figures[2, i] = error, test_error, eta


@kernel
def train(
    plan: Plan,
    students: Students,
    chosen: Ints,
    examples: Examples,
    teacher: Machine,
    desk: Desk,
    ticks: tuple[int, int],
    log: Log,
) -> None:
    """Take the chosen students from one tick up to another."""
    for i in chosen:
        machine = Machine(students.w[i], students.v[i][: students.w.shape[1]], plan.unit)
        p, tally, random = students.p[i], students.tally[i], students.random[i]
        p_blocks, q_blocks = (p + BLOCK - 1) // BLOCK, (plan.q + BLOCK - 1) // BLOCK
        lead = i * plan.ticks_per_epoch // len(students.p)  # so that long blocks do not coincide
        for tick in range(ticks[0], ticks[1]):
            epoch = tick // plan.ticks_per_epoch
            eta = rate(plan, students.eta[i], epoch) * tally.boost
            for block in share(plan, tick, 2 * p_blocks + q_blocks, lead):
                if block >= 2 * p_blocks:
                    start = p + (block - 2 * p_blocks) * BLOCK
                    tally.test += summed_error(machine, desk, examples, start, p + plan.q)
                elif block >= p_blocks:
                    if not plan.fresh or epoch == 0:
                        start = (block - p_blocks) * BLOCK
                        tally.training += summed_error(machine, desk, examples, start, p)
                elif epoch > 0:
                    rows = numbers(desk.rows, 0, min(BLOCK, p - block * BLOCK))
                    if plan.fresh:
                        ask(teacher, desk, len(rows), plan.noise, random)
                    else:
                        for t in range(len(rows)):
                            rows[t] = below(random, p)
                    source = desk.fresh if plan.fresh else examples
                    error = descend(machine, desk.work, source, rows, eta, plan.adaptive_v)
                    if plan.fresh:  # no example comes again, so E is the mean along the way
                        tally.training += error

            if (tick + 1) % plan.ticks_per_epoch == 0:
                line = epoch - ticks[0] // plan.ticks_per_epoch
                end_epoch(plan, students, i, log.figures[line], eta)
                for column in range(len(log.pairs) if i == 0 else 0):
                    k, other, w = log.pairs[column, 0], log.pairs[column, 1], machine.w
                    partner = row(w, other) if other < len(w) else row(teacher.w, other - len(w))
                    log.overlaps[line, column] = dot(row(w, k), partner)
