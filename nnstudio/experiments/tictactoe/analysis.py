"""What a network makes of boards: its outputs, the squares it heeds, and the moves it would make.

Boards are given by their numbers, as in `data.tictactoe`.
"""

from functools import lru_cache

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.data.dataset import Schema
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.data.tictactoe import (
    BOARDS,
    EMPTY,
    LINES,
    MARKS,
    ONGOING,
    POSITIONS,
    STATUS,
    TURN,
    VALUE,
    as_rows,
    with_mark,
)
from nnstudio.experiments.mlp.model import Model

UNFINISHED = POSITIONS[STATUS[POSITIONS] == ONGOING]


@lru_cache(maxsize=2)
def _inputs(preprocessing: Preprocessing, schema: Schema) -> Floats:
    return preprocessing.encode(schema, as_rows(BOARDS, schema), np.float32)


def outputs(model: Model, boards: Ints) -> Floats:
    """The outputs for an array of boards, along a new last axis. Each board is run only once."""
    wanted = np.zeros(len(BOARDS), dtype=bool)
    wanted[boards] = True
    rows = np.flatnonzero(wanted)
    table = np.empty((len(BOARDS), model.sizes[-1]), np.float32)
    table[rows] = model.respond(_inputs(model.preprocessing, model.schema), rows=rows)
    return table.take(boards, axis=0)


def importance(model: Model, boards: Ints) -> Floats:
    """For each square, how far an output moves on average when the square gets another mark."""
    own = np.repeat(boards[:, None], 9, axis=1)
    answers = outputs(model, np.stack([own, *(with_mark(boards, mark) for mark in MARKS)]))
    change = np.abs(answers[1:] - answers[0])  # of the three marks, the square's own adds 0
    return change.sum(axis=(0, 1), dtype=float).mean(axis=1) / (2 * len(boards))


def likeness_to_a_line(weights: Floats) -> Floats:
    """For each unit's nine weights, how far the weakest on some line exceeds all the others."""
    on_line = (LINES[:, :, None] == np.arange(9)).any(axis=1)
    three = weights[:, LINES]
    weakest = np.maximum(three.min(axis=2), -three.max(axis=2))  # all three of one sign
    others = np.where(on_line, 0, np.abs(weights[:, None])).max(axis=2)
    return (weakest - others).max(axis=1)


def move_values(model: Model, boards: Ints) -> Floats:
    """What a minimax network thinks each square is worth to the player whose turn it is: the
    chance of winning after moving there, less that of losing. A taken square is worth −∞."""
    o_wins, _, x_wins = np.moveaxis(outputs(model, with_mark(boards, TURN[boards])), -1, 0)
    values = TURN[boards, None] * np.nan_to_num(x_wins - o_wins)
    return np.where(BOARDS[boards] == EMPTY, values, -np.inf)


def optimal_squares(boards: Ints) -> Array:
    """Which moves give away nothing against perfect play."""
    keeps_value = VALUE[with_mark(boards, TURN[boards])] == VALUE[boards, None]
    return keeps_value & (BOARDS[boards] == EMPTY)


def optimal_share(model: Model, boards: Ints = UNFINISHED) -> float:
    """The share of the boards on which the network's move is optimal."""
    moves = move_values(model, boards).argmax(axis=1)
    return float(optimal_squares(boards)[np.arange(len(boards)), moves].mean())


def optimal_share_by_chance() -> float:
    """The same share for a player who moves at random."""
    free = (BOARDS[UNFINISHED] == EMPTY).sum(axis=1)
    return float(np.mean(optimal_squares(UNFINISHED).sum(axis=1) / free))
