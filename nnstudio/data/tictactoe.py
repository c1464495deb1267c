"""The rules of tic-tac-toe, and its positions as data sets.

A board is nine marks, row by row: 1 for X, −1 for O and 0 for an empty square. There are only 3⁹
boards, so each has a number, and each fact about boards is a table indexed by that number.
"""

from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Dataset, Feature, Schema

X, O, EMPTY = 1, -1, 0  # noqa: E741
MARKS = (EMPTY, X, O)  # in the order of their digits, mark % 3
ONGOING, DRAW, WIN = range(3)

Mode = Literal["binary", "multi", "minimax"]
CLASSES: dict[Mode, tuple[str, ...]] = {
    "binary": ("no win", "win"),
    "multi": ("ongoing", "draw", "win"),
    "minimax": ("O wins", "draw", "X wins"),
}
ROWS, COLUMNS = ("top", "middle", "bottom"), ("left", "centre", "right")

_GRID = np.arange(9).reshape(3, 3)
_PLACES = 3 ** np.arange(9)
LINES = np.array([*_GRID, *_GRID.T, _GRID.diagonal(), np.fliplr(_GRID).diagonal()])
SYMMETRIES = np.array([np.rot90(grid, k).ravel() for grid in (_GRID, _GRID.T) for k in range(4)])


def number(boards: ArrayLike) -> Ints:
    """A board's marks, read as digits in base 3. The empty board is number 0."""
    return np.asarray(boards, int) % 3 @ _PLACES


def with_mark(numbers: ArrayLike, mark: ArrayLike) -> Ints:
    """For each board, the nine boards that have `mark` written over one of its squares."""
    change = np.asarray(mark)[..., None] % 3 - BOARDS[np.asarray(numbers)] % 3
    return np.asarray(numbers)[..., None] + change * _PLACES


BOARDS = np.array(MARKS, np.int8)[np.arange(3**9)[:, None] // _PLACES % 3]
TURN = np.where(BOARDS.sum(axis=1) > 0, O, X)  # X moves first

_LINE_SUMS = BOARDS[:, LINES].sum(axis=2)
_X_LINE, _O_LINE = ((3 * mark == _LINE_SUMS).any(axis=1) for mark in (X, O))
WINNER = np.select([_X_LINE, _O_LINE], [X, O], EMPTY)
STATUS = np.select([WINNER != EMPTY, BOARDS.all(axis=1)], [WIN, DRAW], ONGOING)


def _search() -> list[Ints]:
    """The boards after 0, 1, … 9 moves. Nobody moves once the game is over."""
    plies = [np.array([0])]
    for _ in range(9):
        live = plies[-1][STATUS[plies[-1]] == ONGOING]
        plies.append(np.unique(with_mark(live, TURN[live])[BOARDS[live] == EMPTY]))
    return plies


def _minimax(plies: list[Ints]) -> Ints:
    """Who wins with perfect play. Working back from the end, each player takes their best move."""
    value = WINNER.copy()
    for ply in reversed(plies):
        live = ply[STATUS[ply] == ONGOING]
        gains = TURN[live, None] * value[with_mark(live, TURN[live])]
        value[live] = TURN[live] * gains.max(axis=1, where=BOARDS[live] == EMPTY, initial=-1)
    return value


_PLIES = _search()
POSITIONS = np.concatenate(_PLIES)  # the boards that a game can reach; a data set's rows
REACHABLE = np.isin(np.arange(3**9), POSITIONS)
VALUE = _minimax(_PLIES)  # X, O or 0 for a draw. It means nothing for an unreachable board.
LABELS: dict[Mode, Ints] = {"binary": abs(WINNER), "multi": STATUS, "minimax": VALUE + 1}


def why_unreachable(board: int) -> str:
    """The rule that a board breaks, or nothing if a game can reach it."""
    if REACHABLE[board]:
        return ""
    if (lead := BOARDS[board].sum()) not in (0, 1):
        return "X moves first" if lead < 0 else "the players take turns"
    return "play stops at the first line"


def winning_lines(board: int) -> Ints:
    """The squares of each complete line."""
    return LINES[abs(_LINE_SUMS[board]) == 3]


def counts() -> dict[str, int]:
    """How many positions are ongoing, drawn and won."""
    return dict(zip(CLASSES["multi"], np.bincount(STATUS[POSITIONS]).tolist(), strict=True))


def schema(mode: Mode, one_hot: bool = False) -> Schema:
    """With `one_hot`, marks are categories, so a network gets three inputs for each square."""
    marks = tuple(map(str, MARKS)) if one_hot else ()
    features = tuple(Feature(name=f"x{i + 1}", categories=marks) for i in range(9))
    return Schema(features=features, targets=(mode,), classes=CLASSES[mode])


def as_rows(boards: Ints, schema: Schema) -> Floats:
    """Boards as the rows of a data set, in which a category is given by its position."""
    return (boards % 3 if schema.features[0].categories else boards).astype(float)


@cache
def dataset(mode: Mode, one_hot: bool = False, by_symmetry: bool = False) -> Dataset:
    """Every position. `by_symmetry` groups those that are turns or mirror images of each other."""
    boards, columns = BOARDS[POSITIONS], schema(mode, one_hot)
    return Dataset(
        "tic-tac-toe",
        columns,
        as_rows(boards, columns),
        LABELS[mode][POSITIONS, None].astype(float),
        groups=number(boards[:, SYMMETRIES]).min(axis=1) if by_symmetry else None,
    )
