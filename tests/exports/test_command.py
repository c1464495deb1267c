"""The command line for a run, checked by running it."""

import json
import shlex
from pathlib import Path

import pytest

from nnstudio.data import builtin
from nnstudio.data.builtin import ShapeSettings
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.tictactoe.experiment import TicTacToeExperiment
from nnstudio.files.json_files import strict
from nnstudio.files.tables import TableOptions, load_dataset, parse_table, to_dataset
from nnstudio.files.tables.pairs import load_pair
from nnstudio.runs.command import Command, command_for
from nnstudio.runs.run import Run

ROWS = [(k % 7 - 3, k * k % 5, k % 3, "-1" if k % 7 < 3 else "1") for k in range(40)]
TEXT = "a b,it's $HOME,-c,kind\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def start(kind, data=None, **settings):
    return Run(kind(kind.settings_type(**settings), data))


@pytest.fixture
def repeats(nnstudio):
    def check(run):
        program, *words = shlex.split(command_for(run).line)
        ours = json.loads(json.dumps(strict(run.experiment.report())))
        theirs = nnstudio(*words)
        assert program == "nnstudio" and ours.pop("stop") in (None, theirs["stop"])
        assert {key: theirs[key] for key in ours} == ours

    return check


@pytest.mark.parametrize("name", ["xor", "digits", "surface"])
def test_declared_defaults_are_given_where_the_command_has_others(name, repeats):
    loss = "mse" if name == "surface" else "cross-entropy"
    run = start(MlpExperiment, builtin.load(name), loss=loss)
    run.finish(3)
    repeats(run)


def test_tic_tac_toe_is_not_given_its_classic_preset(repeats):
    run = start(TicTacToeExperiment, mode="binary")
    run.finish(1)
    repeats(run)


def test_generated_data_no_hidden_layer_and_switches(repeats):
    data = builtin.load("moons", ShapeSettings(size=60, noise=1e-5), seed=7)
    run = start(MlpExperiment, data, seed=7, hidden=(), class_weights=True, lr=1 / 3)
    run.finish(4)
    repeats(run)


def test_awkward_names_survive_the_shell_and_another_folder(tmp_path, monkeypatch, repeats):
    monkeypatch.chdir(tmp_path)
    Path("my data; $(x).csv").write_text(TEXT)
    options = TableOptions(target_column=("it's $HOME",), ignore=("-c",), task="regress")
    run = start(MlpExperiment, load_dataset("my data; $(x).csv", options), loss="mse")
    run.finish(5)
    repeats(run)
    assert Path(command_for(run).words[1]).is_absolute()


def test_perceptron_without_bias(tmp_path, repeats):
    (path := tmp_path / "t.csv").write_text(TEXT)
    run = start(LineExperiment, load_dataset(path), bias=False, steps=1, classes=("-1", "1"))
    run.finish(2)
    repeats(run)


def test_committee_on_two_files_ignores_the_teachers_settings(tmp_path, repeats):
    (inputs := tmp_path / "xi.csv").write_text("".join(f"{a},{b}\n" for a, b, *_ in ROWS))
    (targets := tmp_path / "tau.csv").write_text("".join(f"{a / 7}\n" for a, *_ in ROWS))
    run = start(CommitteeExperiment, load_pair(inputs, targets), p=20, q=10, teacher_k=3)
    run.finish(3)
    repeats(run)


def test_a_pause_shows_the_last_weights_although_patience_keeps_the_best(repeats):
    run = start(MlpExperiment, builtin.load("iris"), lr=0.5, patience=400)
    run.finish(60)
    losses = run.experiment.history.rows[:, 3]
    assert losses[-1] > losses.min()
    repeats(run)


def test_edits_before_training_and_training_on_are_flags(repeats):
    run = start(MlpExperiment, builtin.load("iris"), epochs=3)
    run.edit(settings={"lr": 0.2, "batch": 7})
    run.finish()
    run.edit(settings={"epochs": 6})
    run.finish()
    repeats(run)


def test_an_untrained_run_gives_the_command_for_all_of_it():
    command = command_for(start(MlpExperiment, builtin.load("iris"), epochs=77))
    assert "--epochs 77" in command.line and "whole run" in command.scope


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda run: {"settings": {"lr": 0.3}}, "“Learning rate” was changed"),
        (lambda run: {"stroke": Stroke(0, 0, 1)}, "drawn or erased"),
        (lambda run: {"model": run.experiment.model().to_dict()}, "weights were loaded"),
    ],
)
def test_live_edits_point_to_saving_the_run(change, cause):
    run = start(MlpExperiment, builtin.load("moons"))
    run.finish(1)
    run.edit(**change(run))
    with pytest.raises(InputError, match=f"{cause}.*Save the run"):
        command_for(run)


def test_pasted_or_vanished_data_has_no_command(tmp_path):
    pasted = to_dataset(parse_table(TEXT), TableOptions(ignore=("1",)))
    with pytest.raises(InputError, match="drawn or pasted"):
        command_for(start(MlpExperiment, pasted))
    (path := tmp_path / "t.csv").write_text(TEXT)
    run = start(MlpExperiment, load_dataset(path))
    path.unlink()
    with pytest.raises(InputError, match="not there now"):
        command_for(run)


def test_windows_gets_double_quotes(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    line = Command(("train", r"C:\My data\a.csv", "--ignore", "R&D"), "").line
    assert line == r'nnstudio train "C:\My data\a.csv" --ignore "R&D"'
