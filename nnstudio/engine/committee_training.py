"""Stochastic gradient descent for many committee machines, in ticks of equal work.

An epoch is P steps, then a pass over the P training and the Q test examples. That work comes in
blocks of sixteen examples, and each tick does its share of the blocks, so the number of ticks done
says exactly where every student is. Epoch 0 takes no steps: it measures the starting weights.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.engine.committee import (
    Machine,
    Workspace,
    dot,
    learn,
    respond,
    respond_to_many,
    workspace,
)
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.random import NORMAL_BLOCK, below, fill_normal
from nnstudio.engine.simd import LANES, aligned_zeros, load_some, total, vectors, where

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


class Examples(NamedTuple):
    xi: Floats  # (rows, N)
    tau: Floats  # (rows,)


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

    learning: Workspace
    teaching: Workspace
    testing: Workspace
    xi: Floats  # a fresh example, with room for one more random number
    n: int  # its length without the padding
    lanes: Floats  # 0, 1, … 15


def desk(k: int, m: int, n: int) -> Desk:
    """For students of k units, a teacher of m, and n inputs."""
    xi = aligned_zeros((n // NORMAL_BLOCK + 1) * NORMAL_BLOCK, float)
    lanes = np.arange(LANES, dtype=float)
    return Desk(workspace(k), workspace(m), workspace(1), xi, n, lanes)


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
def share(plan: Plan, tick: int, pieces: int) -> range:
    """Which of an epoch's pieces of work fall to this tick."""
    part, parts = tick % plan.ticks_per_epoch, plan.ticks_per_epoch
    return range(pieces * part // parts, pieces * (part + 1) // parts)


@inline
def summed_error(machine: Machine, desk: Desk, examples: Examples, start: int, end: int) -> float:
    """Σe over the block of examples that begins at `start`, but not past `end`."""
    n = min(LANES, end - start)
    sigma = respond_to_many(machine, desk.testing, examples.xi, start, n)
    miss = where(vectors(desk.lanes, 0, 1)[0] < n, sigma - load_some(examples.tau, start, n), 0)
    return 0.5 * total(miss * miss)


@inline
def ask(teacher: Machine, desk: Desk, noise: float, random: Ints) -> float:
    """Draw a new ξ, and return its target."""
    fill_normal(random, desk.xi)
    deviate = desk.xi[desk.n]
    for i in range(desk.n, len(desk.xi)):
        desk.xi[i] = 0.0
    return respond(teacher, desk.teaching, desk.xi) + noise * deviate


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
        machine = Machine(students.w[i], students.v[i], plan.unit)
        p, tally, random = students.p[i], students.tally[i], students.random[i]
        p_blocks, q_blocks = (p + LANES - 1) // LANES, (plan.q + LANES - 1) // LANES
        for tick in range(ticks[0], ticks[1]):
            epoch = tick // plan.ticks_per_epoch
            eta = rate(plan, students.eta[i], epoch) * tally.boost
            for block in share(plan, tick, 2 * p_blocks + q_blocks):
                if block >= 2 * p_blocks:
                    start = p + (block - 2 * p_blocks) * LANES
                    tally.test += summed_error(machine, desk, examples, start, p + plan.q)
                elif block >= p_blocks:
                    if not plan.fresh or epoch == 0:
                        start = (block - p_blocks) * LANES
                        tally.training += summed_error(machine, desk, examples, start, p)
                elif epoch > 0:
                    for _ in range(min(LANES, p - block * LANES)):
                        if plan.fresh:
                            xi, tau = desk.xi, ask(teacher, desk, plan.noise, random)
                        else:
                            mu = below(random, p)
                            xi, tau = examples.xi[mu], examples.tau[mu]
                        error = learn(machine, desk.learning, xi, tau, eta, plan.adaptive_v)
                        if plan.fresh:  # no example comes again, so E is the mean along the way
                            tally.training += error

            if (tick + 1) % plan.ticks_per_epoch == 0:
                row = epoch - ticks[0] // plan.ticks_per_epoch
                end_epoch(plan, students, i, log.figures[row], eta)
                for column in range(len(log.pairs) if i == 0 else 0):
                    k, other, w = log.pairs[column, 0], log.pairs[column, 1], machine.w
                    partner = w[other] if other < len(w) else teacher.w[other - len(w)]
                    log.overlaps[row, column] = dot(w[k], partner)
