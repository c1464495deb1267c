"""The training loop, cut into ticks of one slab so that it can pause anywhere.

An epoch is one pass of a cursor over `order`: first the training rows, learning after each
batch, then the validation rows. Training figures are gathered on the way, while the weights
still move. If they reach the target accuracy, a third phase checks it with the final weights.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.engine.compiler import inline, kernel
from nnstudio.engine.mlp import Examples, backpropagate
from nnstudio.engine.network import SLAB, Network, Workspace, vectors_for
from nnstudio.engine.optimizers import Memory, Rule, update
from nnstudio.engine.random import below
from nnstudio.engine.simd import flush_subnormals, like, numbers, total, vectors

LEARN, VALIDATE, CONFIRM = range(3)
BLOW_UP = 1e9  # a loss this many times the first one has diverged, finite or not


class Stop(IntEnum):
    NONE = 0
    TARGET = 1
    PATIENCE = 2
    DIVERGED = 3


class Plan(NamedTuple):
    training_rows: int  # the rest of `order` is for validation
    batch: int
    loss: int
    lr_decay: float
    target: float  # 0 for none
    patience: int  # 0 for none


PROGRESS = np.dtype(
    [(name, np.int64) for name in ("ticks", "epoch", "phase", "cursor", "best_epoch", "stop")]
    + [(name, np.float64) for name in ("decay", "best_loss", "first_loss")]
)


class State(NamedTuple):
    """With the weights and the optimizer's memory, all that training changes."""

    progress: Array  # one PROGRESS record
    sums: Floats  # this epoch's loss and right answers, for each phase
    order: Ints
    random: Ints
    gradient: Floats  # of the batch so far
    best: Floats  # θ after the best epoch
    sound: Floats  # θ after the last epoch that had not diverged


@kernel
def train(
    net: Network,
    work: Workspace,
    examples: Examples,
    plan: Plan,
    rule: Rule,
    memory: Memory,
    state: State,
    ticks: int,
    log: Floats,
) -> int:
    """Go on for `ticks` slabs or until `log` is full, and return how many epochs ended.

    A row of the log is: epoch, loss, accuracy, validation loss, validation accuracy.
    """
    now = state.progress[0]
    last_tick, first_epoch = now.ticks + ticks, now.epoch
    batch_start = now.cursor - now.cursor % plan.batch
    flush_subnormals(True)
    while now.ticks < last_tick and now.epoch - first_epoch < len(log) and not now.stop:
        learning = now.phase == LEARN
        phase_end = len(state.order) if now.phase == VALIDATE else plan.training_rows
        batch_end = min(batch_start + plan.batch, phase_end) if learning else phase_end
        n = min(SLAB, batch_end - now.cursor)
        if learning and plan.batch < plan.training_rows:
            _draw(state, now.cursor, n, plan.training_rows)

        rows = numbers(state.order, now.cursor, n)
        gradient = numbers(state.gradient, 0, len(state.gradient) if learning else 0)
        continuing = now.cursor > batch_start
        loss, right = backpropagate(net, work, examples, rows, plan.loss, gradient, continuing)
        if learning and now.cursor + n == batch_end:
            update(net, gradient, batch_end - batch_start, rule, now.decay, memory)
            batch_start = batch_end

        if now.ticks == 0:
            now.first_loss = loss / n
        state.sums[now.phase, 0] += loss
        state.sums[now.phase, 1] += right
        now.ticks += 1
        now.cursor += n
        if now.cursor == phase_end and not _start_next_phase(now, plan, state):
            _end_epoch(now, net, plan, state, log[now.epoch - first_epoch])
            batch_start = 0
    flush_subnormals(False)
    return now.epoch - first_epoch


@inline
def _draw(state: State, start: int, n: int, rows: int) -> None:
    """The next n steps of a Fisher–Yates shuffle."""
    order = state.order
    for i in range(start, start + n):
        j = i + below(state.random, rows - i)
        order[i], order[j] = order[j], order[i]


@inline
def _reached_target(plan: Plan, right: float) -> bool:
    return plan.target > 0 and right / plan.training_rows >= plan.target


@inline
def _start_next_phase(now: Any, plan: Plan, state: State) -> bool:
    if now.phase == LEARN and now.cursor < len(state.order):
        now.phase = VALIDATE
        return True
    if now.phase != CONFIRM and _reached_target(plan, state.sums[LEARN, 1]):
        now.phase, now.cursor = CONFIRM, 0
        return True
    return False


@inline
def _end_epoch(now: Any, net: Network, plan: Plan, state: State, row: Floats) -> None:
    validation_rows = len(state.order) - plan.training_rows
    row[0] = now.epoch + 1
    for k in range(2):
        row[1 + k] = state.sums[LEARN, k] / plan.training_rows
        row[3 + k] = state.sums[VALIDATE, k] / validation_rows
    on_target = _reached_target(plan, state.sums[CONFIRM, 1])
    for phase in range(3):
        state.sums[phase, 0] = state.sums[phase, 1] = 0
    now.phase, now.cursor = LEARN, 0

    if not (row[1] < BLOW_UP * max(1.0, now.first_loss) and _is_finite(net.theta)):
        _copy(net.theta, state.sound)
        now.stop = Stop.DIVERGED
        return
    _copy(state.sound, net.theta)
    now.epoch += 1
    now.decay *= 1 - plan.lr_decay

    watched = row[3] if validation_rows else row[1]
    if plan.patience > 0 and watched < now.best_loss:
        now.best_loss, now.best_epoch = watched, now.epoch
        _copy(state.best, net.theta)
    if on_target:
        now.stop = Stop.TARGET
    elif plan.patience > 0 and now.epoch - now.best_epoch >= plan.patience:
        now.stop = Stop.PATIENCE


@inline
def _is_finite(theta: Floats) -> bool:
    """x − x is 0 for a finite x, and NaN for any other."""
    values = vectors(theta, 0, vectors_for(len(theta)))
    zeros = like(values[0], 0)
    for i in range(len(values)):
        zeros += values[i] - values[i]
    return total(zeros) == 0


@inline
def _copy(target: Floats, source: Floats) -> None:
    count = vectors_for(len(source))
    to, values = vectors(target, 0, count), vectors(source, 0, count)
    for i in range(count):
        to[i] = values[i]
