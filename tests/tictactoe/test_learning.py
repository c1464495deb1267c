"""What the presets reach, and the measures of a trained network."""

import numpy as np
import pytest
from sklearn import metrics

from nnstudio.data import tictactoe as rules
from nnstudio.experiments.tictactoe import analysis
from nnstudio.experiments.tictactoe.experiment import TicTacToeExperiment
from nnstudio.experiments.tictactoe.settings import PRESETS, TicTacToeSettings
from nnstudio.runs.run import Run


def start(preset="modern", **values):
    return TicTacToeExperiment(TicTacToeSettings.make(**PRESETS[preset] | values))


def trained(preset="modern", **values):
    experiment = start(preset, **values)
    Run(experiment).finish()
    return experiment


@pytest.mark.parametrize("mode", ["binary", "multi"])
@pytest.mark.parametrize(
    ("preset", "accuracy", "recall"), [("classic", 0.97, 0.85), ("modern", 0.99, 0.97)]
)
def test_the_defaults_find_wins_over_ten_seeds(mode, preset, accuracy, recall):
    scores = [trained(preset, mode=mode, seed=s).report()["validation"] for s in range(10)]
    assert np.mean([s["accuracy"] for s in scores]) >= accuracy
    assert np.mean([s["recall"]["win"] for s in scores]) >= recall


def test_draws_are_learned_only_with_one_hot_squares():
    scores = [trained(seed=s).report()["validation"] for s in range(3)]
    assert np.mean([s["f1"]["draw"] for s in scores]) > 0.8
    assert trained(one_hot=False).report()["validation"]["recall"]["draw"] == 0


def test_the_split_is_stratified():
    problem = start().problem
    assert np.bincount(problem.data.labels[problem.validation]).tolist() == [904, 3, 189]


def images(board):
    grid = board.reshape(3, 3)
    return {tuple(np.rot90(g, k).ravel()) for g in (grid, grid[::-1]) for k in range(4)}


def test_augmenting_adds_the_images_of_training_boards_and_none_of_validation_boards():
    reduced, augmented = (start(symmetry=s).problem for s in ("reduce", "augment"))
    x = augmented.data.x
    trained_on = set(map(tuple, x[augmented.training]))
    assert trained_on == set().union(*map(images, x[reduced.training]))
    assert len(reduced.training) == 612
    assert np.array_equal(reduced.validation, augmented.validation)
    assert trained_on.isdisjoint(set().union(*map(images, x[augmented.validation])))


def test_settings_and_state_are_enough_to_go_on():
    first, second = (start(symmetry="reduce", one_hot=True, epochs=4) for _ in range(2))
    first.advance(17, 4)
    second.restore(first.state())
    for experiment in (first, second):
        Run(experiment).finish()
    assert first.report() == second.report()


def test_scores_agree_with_scikit_learn():
    experiment = trained(epochs=5)
    rows, data = experiment.problem.validation, experiment.data
    true, said = data.labels[rows], experiment.model().outputs(data.x[rows]).argmax(axis=1)
    scores = experiment.report()["validation"]
    assert scores["confusion"] == metrics.confusion_matrix(true, said).tolist()
    each, macro = (
        metrics.precision_recall_fscore_support(true, said, average=average, zero_division=0)
        for average in (None, "macro")
    )
    for k, name in enumerate(("precision", "recall", "f1")):
        assert list(scores[name].values()) == pytest.approx(each[k])
        assert scores["macro"][name] == pytest.approx(macro[k])


@pytest.mark.parametrize(
    "values", [{}, {"one_hot": False}, {"one_hot": False, "mode": "binary", "scale": "standard"}]
)
def test_importance_is_the_mean_change_from_rewriting_a_square(values):
    model, boards = trained(epochs=5, **values).model(), rules.POSITIONS[::500]

    def run(board):
        return model.outputs(rules.as_rows(board, model.schema))

    changes = [[] for _ in range(9)]
    for board in rules.BOARDS[boards]:
        for square in range(9):
            for mark in {1, 0, -1} - {board[square]}:
                other = board.copy()
                other[square] = mark
                changes[square].append(np.abs(run(other) - run(board)).mean())
    assert analysis.importance(model, boards) == pytest.approx(np.mean(changes, axis=1), abs=1e-5)


def test_a_minimax_network_moves_optimally_only_once_trained():
    report = trained(mode="minimax").report()
    assert report["optimal_moves"] >= 0.99
    assert report["optimal_moves_by_chance"] < 0.6
    assert start(mode="minimax").report()["optimal_moves"] < 0.8


def test_only_the_centre_answers_a_corner_opening():
    board = rules.number([[1, 0, 0, 0, 0, 0, 0, 0, 0]])
    assert np.flatnonzero(analysis.optimal_squares(board)).tolist() == [4]


def test_a_line_needs_three_weights_of_one_sign():
    weights = np.array([[-2, 0, 0, 0, -2, 0, 0, 0.5, -2], [2, -2, 2, 0, 0, 0, 0, 0, 0]])
    assert analysis.likeness_to_a_line(weights).tolist() == [1.5, -2]
