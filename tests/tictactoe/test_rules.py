"""The tables of the game, against a plain recursive player written apart from them."""

from functools import cache

import numpy as np
import pytest

from nnstudio.data import tictactoe as rules

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def winner(board):
    sums = [sum(board[int(k)] for k in line) for line in LINES]
    return (3 in sums) - (-3 in sums)


def children(board):
    if winner(board):
        return []
    mark = 1 if board.count(1) == board.count(-1) else -1
    return [(*board[:k], mark, *board[k + 1 :]) for k in range(9) if not board[k]]


@cache
def value(board):
    best = max if board.count(1) == board.count(-1) else min
    return best(map(value, children(board)), default=winner(board))


@pytest.fixture(scope="module")
def reached():
    seen, waiting = set(), [(0,) * 9]
    while waiting:
        if (board := waiting.pop()) not in seen:
            seen.add(board)
            waiting += children(board)
    return seen


def test_the_known_counts():
    assert rules.counts() == {"ongoing": 4520, "draw": 16, "win": 942}
    assert np.bincount(rules.WINNER[rules.POSITIONS] + 1).tolist() == [316, 4536, 626]
    assert len(set(rules.dataset("multi", by_symmetry=True).groups)) == 765


@pytest.mark.parametrize(
    ("mode", "label"),
    [
        ("binary", lambda b: "win" if winner(b) else "no win"),
        ("multi", lambda b: "win" if winner(b) else "ongoing" if 0 in b else "draw"),
        ("minimax", lambda b: {1: "X wins", 0: "draw", -1: "O wins"}[value(b)]),
    ],
)
def test_every_position_once_with_its_label(reached, mode, label):
    data = rules.dataset(mode)
    rows = zip(data.x.astype(int).tolist(), data.labels, strict=True)
    assert len(data) == 5478
    assert {tuple(x): data.schema.classes[y] for x, y in rows} == {b: label(b) for b in reached}


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([1, 0, 1, -1, -1, -1, 0, 1, 0], ""),
        ([1, 1, 1, 1, -1, -1, 1, -1, -1], ""),  # one move makes two lines
        ([-1, 0, 0, 0, 0, 0, 0, 0, 0], "X moves first"),
        ([1, 1, 0, 0, 0, 0, 0, 0, 0], "the players take turns"),
        ([1, 1, 1, -1, -1, -1, 0, 0, 0], "play stops at the first line"),
        ([1, 1, 1, -1, -1, 0, -1, 0, 0], "play stops at the first line"),
    ],
)
def test_an_unreachable_board_names_the_rule_it_breaks(board, cause):
    assert rules.why_unreachable(rules.number(board)) == cause
