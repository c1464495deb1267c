"""Train a perceptron in phases: some steps, then a look at all examples, until it has learned."""

from typing import NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.engine.compiler import kernel
from nnstudio.engine.perceptron import (
    Examples,
    Kind,
    Rule,
    Student,
    has_learned,
    is_mistaken,
    learn,
)
from nnstudio.engine.random import branch, uniform
from nnstudio.engine.rows import EFFORT

PROGRESS = np.dtype(
    [
        ("steps", "i8"),  # in all
        ("phase", "i8"),
        ("cursor", "i8"),  # steps into the phase
        ("turn", "i8"),  # the next example of a sweep
        ("mistakes", "i8"),  # at the last look
        ("learned", "i8"),
        ("chosen", "i8"),  # the last step's example, or −1
        ("dx", "f8"),  # and its Δx
        ("eta", "f8"),  # and its η
        ("trial", "i8"),
    ]
)


class Plan(NamedTuple):
    rule: Rule
    steps: int  # in a phase
    phases: int  # at most


@kernel
def start_at_random(student: Student, inputs: int, seed: np.uint64, trial: int) -> None:
    """The classic start: every weight, and the bias, from 0 to 1."""
    branch(student.random, seed, trial)
    for i in range(inputs):
        student.w[i] = uniform(student.random)


@kernel
def assess(rule: Rule, data: Examples, student: Student, progress: Array) -> None:
    now, w = progress[0], student.pocket if rule.kind == Kind.POCKET else student.w
    mistakes = 0
    for mu in range(len(data.s)):
        mistakes += is_mistaken(w, data, mu)
    now.mistakes = mistakes
    now.learned = mistakes == 0 and (rule.kind == Kind.CLASSIC or has_learned(rule, data, student))


@kernel
def train(
    plan: Plan, data: Examples, student: Student, progress: Array, steps: int, log: Ints
) -> int:
    """Go on for at most `steps` steps and a few milliseconds, and return the effort spent.

    The mistakes after each phase that ends go into `log`, which must have room for them.
    """
    now, p = progress[0], len(data.s)
    first_phase, last_step, effort = now.phase, now.steps + steps, 0
    affordable = EFFORT // len(student.w)
    while now.steps < last_step and now.phase < plan.phases and effort < affordable:
        now.chosen, now.dx, looked_at = learn(plan.rule, data, student, now.turn)
        now.eta = plan.rule.eta
        now.turn = now.turn + 1 if now.turn + 1 < p else 0
        now.steps += 1
        now.cursor += 1
        effort += looked_at
        if now.cursor >= plan.steps:
            assess(plan.rule, data, student, progress)
            log[now.phase - first_phase] = now.mistakes
            now.phase, now.cursor = now.phase + 1, 0
            effort += p
            if now.learned:
                break
    return effort


class Trials(NamedTuple):
    seed: np.uint64
    first: int  # the number of the first of these trials
    phases: Ints  # (trials,) that each took
    mistakes: Ints  # (trials, plan.phases + 1) before each phase; zeros at first
    weights: Floats  # (trials, inputs) at the end


@kernel
def repeat(plan: Plan, data: Examples, student: Student, progress: Array, trials: Trials) -> bool:
    """Train from one random start after another for a few milliseconds. True once all are done."""
    now, inputs, effort = progress[0], data.xi.shape[1], 0
    while now.trial < len(trials.phases) and effort < EFFORT // len(student.w):
        mistakes = trials.mistakes[now.trial]
        if now.steps == 0:
            start_at_random(student, inputs, trials.seed, trials.first + now.trial)
            assess(plan.rule, data, student, progress)
            mistakes[0] = now.mistakes
            effort += len(data.s)
        if not now.learned:
            steps = plan.steps * plan.phases
            effort += train(plan, data, student, progress, steps, mistakes[now.phase + 1 :])
        if now.learned or now.phase == plan.phases:
            trials.phases[now.trial] = now.phase
            for i in range(inputs):
                trials.weights[now.trial, i] = student.w[i]
            now.trial, now.steps, now.phase = now.trial + 1, 0, 0
    return now.trial == len(trials.phases)
