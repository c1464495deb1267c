"""A mistake in a lesson is reported with its file, step and key."""

import pytest

from nnstudio.errors import InputError
from nnstudio.gui.lessons.preparing import prepare

CONTROLS = 'controls = ["hidden", "activation"]'
MISTAKES = [
    ('title = "Two moons"', "", ", title: is missing"),
    ('title = "Two moons"', 'title = "Two', ": it is not valid TOML", "line 1"),
    ("[[step]]", "[[steps]]", ", steps:", "nearest is 'step'"),
    ('title = "Bend it"', 'titel = "Bend it"', ", step 2, titel:", "nearest is 'title'"),
    ('title = "Bend it"', 'title = "One straight line"', ", step 2, title:", "step 1"),
    ('page = "train"', "", ", step 1, page: is missing"),
    ('page = "train"', 'page = "mlp"', ", step 1, page:", "tictactoe"),
    ('data = "moons"', 'data = "moon"', ", step 1, data:", "'moons'"),
    (CONTROLS, "settings.lr = -1", ", step 2, settings.lr:", "greater than 0"),
    (CONTROLS, "settings.epoch = 1", ", step 2, settings.epoch:", "'epochs'"),
    (CONTROLS, "settings.hidden = [4096, 4096]", ", step 2, settings:", "limit"),
    (CONTROLS, 'controls = ["hiden"]', ", step 2, controls:", "'hidden'"),
    (CONTROLS, 'controls = "hidden"', ", step 2, controls:", "list"),
    (CONTROLS, 'speed = "quick"', ", step 2, speed:", "'fast'"),
    (CONTROLS, 'preset = "best"', ", step 2, preset:", "classic"),
    (CONTROLS, "points = 1", ", step 2, points:", "4"),
    (CONTROLS, "weights = [[[1, 2]]]", ", step 2, biases: is missing"),
    (CONTROLS, "weights = [[[1]]]\nbiases = [[0]]", ", step 2, weights:"),
    (CONTROLS, 'page = "capacity"\ntool = "worksheet"', ", step 2, tool:"),
    ("at_least = 0.98", "at_lest = 0.98", ", step 2, goals[1].at_lest:", "'at_least'"),
    ("at_least = 0.98", 'at_least = "98%"', ", step 2, goals[1].at_least:", "number"),
    (", equals = 1", "", ", step 2, goals[2]:", "at_least"),
    ('accuracy", at', 'acuracy", at', ", step 2, goals[1].measure:", "nearest is 'accuracy'"),
    ('.accuracy", at', '", at', ", step 2, goals[1].measure:", "group"),
    ('.count", equals', '", at_most', ", step 2, goals[2].measure:", "not a number"),
    ("settings.hidden.count", "__import__('os')", ", step 2, goals[2].measure:", "unknown"),
    ('validation.accuracy", per', 'warnings", per', ", step 1, predict.measure:", "not a number"),
    (", within = 0.05", "", ", step 1, predict:", "choices"),
    ("= 0$.", "= 0.", ", step 1, text:", "partner"),
    ("g(w_j", r"g\left(w_j", ", step 2, text:", "cannot be typeset"),
    ("the moons.", r"$\frac{1}{2}$", ", step 1, explanation:", "single quotes"),
    ("the moons.", r"$\sum$", ": it is not valid TOML", "single quotes"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[2])
def test_a_mistake_is_reported_with_its_place(qapp, written, example, mistake):
    old, new, place, *cause = mistake
    assert old in example
    with pytest.raises(InputError) as error:
        prepare(written(example.replace(old, new)), 12, lambda _: None)
    assert str(error.value).startswith(f"moons.toml{place}")
    assert all(words in str(error.value) for words in cause)
