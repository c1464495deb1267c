"""Saving, reopening and going on is the same as never having stopped."""

import json
import signal
from pathlib import Path

import numpy as np
import pytest
from saved_examples import fingerprint, halfway

from nnstudio import api
from nnstudio.cli.main import COMMANDS, command_module
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.history import CAPACITY
from nnstudio.experiments.registry import KINDS, experiment_type
from nnstudio.files.archives import FORMAT_VERSION, MOST_RESCUED
from nnstudio.files.json_files import strict
from nnstudio.files.saved_runs import rescue
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run

SAMPLES = Path(__file__).parent / "samples"


def test_every_experiment_is_registered_and_can_be_presented():
    def kinds(base):
        for kind in base.__subclasses__():
            yield from kinds(kind)
            if "command" in vars(kind) and kind.__module__.startswith("nnstudio."):
                yield kind

    modules = {name: command_module(name) for name in COMMANDS}
    assert set(kinds(Experiment)) == set(map(experiment_type, KINDS))
    for command in KINDS:
        assert experiment_type(command).command == command and modules[command].present


@pytest.mark.parametrize("command", KINDS)
def test_a_reopened_run_goes_on_bit_for_bit(command, tmp_path):
    unbroken = api.Training(halfway(command))
    assert not unbroken.experiment.stop
    unbroken.save(tmp_path / "a.nnrun")
    reopened = api.load_run(tmp_path / "a.nnrun")
    assert fingerprint(reopened.run) == fingerprint(unbroken.run)
    assert reopened.run.edits == unbroken.run.edits
    assert fingerprint(reopened.go_on().run) == fingerprint(unbroken.go_on().run)


@pytest.mark.parametrize("command", ["train", "perceptron", "committee"])
def test_a_reopened_run_can_be_replayed_from_its_start(command, tmp_path):
    whole = api.Training(halfway(command)).go_on()
    whole.save(tmp_path / "a.nnrun")
    run = api.load_run(tmp_path / "a.nnrun").run
    run.rewind(0)
    assert run.experiment.step == 0
    run.finish()
    assert fingerprint(run) == fingerprint(whole.run)


def test_a_record_is_not_touched_by_later_training():
    run = halfway("train")
    record, before = Record.of(run), fingerprint(run)
    run.edit(settings={"lr": 1.0})
    run.finish()
    assert fingerprint(record.resume()) == before


def test_a_thinned_history_goes_on_as_it_would_have(tmp_path):
    api.train("xor", epochs=CAPACITY + 1).save(tmp_path / "a.nnrun")
    curves = api.load_run(tmp_path / "a.nnrun").go_on(CAPACITY + 4).curves
    np.testing.assert_equal(curves, api.train("xor", epochs=CAPACITY + 4).curves)


@pytest.mark.parametrize(
    ("words", "length"),
    [
        ("xor", "--epochs"),
        ("train iris --patience 3 --lr 0.2 --lr-decay 0.1", "--epochs"),
        ("train surface --size 60 --extras xy sinx --optimizer momentum", "--epochs"),
        ("tictactoe --hidden 4 --batch 512 --symmetry reduce", "--epochs"),
        ("perceptron xor --train", "--max-phases"),
        ("perceptron iris --train --rule adatron --classes versicolor virginica", "--max-phases"),
        ("committee --n 6 --p 30 --runs 2 --schedule adaptive --adaptive-v", "--epochs"),
        ("committee --n 6 --fresh --schedule decay", "--epochs"),
        ("committee surface", "--epochs"),
    ],
)
def test_run_ends_as_the_unbroken_command_does(nnstudio, tmp_path, words, length):
    def result(folder, *arguments):
        files = ["--out", tmp_path / folder, "--no-plot"]
        if not words.startswith("committee"):
            files += ["--save-model", tmp_path / folder / "model.json"]
        report = nnstudio(*arguments, *files) | {"seconds": 0}
        return report, {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    start, first, second = [*words.split(), "--seed", 5], tmp_path / "1.nnrun", tmp_path / "2"
    nnstudio(*start, length, 2, "--save-run", first)
    saved = first.read_bytes()
    nnstudio("run", first, "--epochs", 5, "--save-run", second)
    assert first.read_bytes() == saved
    assert result("resumed", "run", second, "--epochs", 20) == result("whole", *start, length, 20)


@pytest.fixture
def ctrl_c(monkeypatch):
    """Ctrl-C arrives once, during the third step."""
    advance = Run.advance

    def interrupted(run, until=None):
        advance(run, 3)
        if run.experiment.step == 3:
            monkeypatch.setattr(Run, "advance", advance)
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Run, "advance", interrupted)


@pytest.mark.parametrize(
    "words",
    [
        "train iris --epochs 9",
        "perceptron xor --train --max-phases 9",
        "perceptron-trials --trials 9",
        "capacity --n 6 --alpha 1 2 --sets 5",
        "generalization --n 6 --alpha 1 2 --sets 5",
        "committee --n 6 --epochs 9",
    ],
)
def test_ctrl_c_keeps_a_run_that_nobody_asked_to_save(nnstudio, ctrl_c, data_folder, words):
    stopped = nnstudio(*words.split(), status=130)
    assert stopped["stop"] == "interrupted"
    assert data_folder in Path(stopped["recovery_file"]).parents
    resumed = nnstudio("run", stopped["recovery_file"])
    assert resumed | {"seconds": 0} == nnstudio(*words.split()) | {"seconds": 0}


def test_ctrl_c_writes_the_files_that_were_asked_for(nnstudio, ctrl_c, data_folder, tmp_path):
    files = ["--save-run", tmp_path / "a.nnrun", "--save-model", tmp_path / "a.json"]
    nnstudio("train", "iris", *files, "--out", tmp_path, "--no-plot", status=130)
    nnstudio("train", "iris", "--epochs", 3, "--save-model", tmp_path / "b.json")
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()
    assert len((tmp_path / "iris_curve.csv").read_text().splitlines()) == 4
    assert api.load_run(tmp_path / "a.nnrun").experiment.step == 3
    assert not data_folder.exists()


def test_only_the_latest_rescued_runs_are_kept():
    record = Record.of(halfway("capacity"))
    paths = [rescue(record) for _ in range(MOST_RESCUED + 2)]
    assert sorted(paths[0].parent.iterdir()) == paths[2:]


def test_a_diverged_run_replaces_no_file_and_stays_diverged(nnstudio, tmp_path):
    wild = ["train", "surface", "--optimizer", "sgd", "--lr", 1e6]
    (old := tmp_path / "old.nnrun").write_bytes(b"precious")
    nnstudio(*wild, "--save-run", old, status=1)
    assert old.read_bytes() == b"precious"
    first = nnstudio(*wild, "--save-run", tmp_path / "new.nnrun", status=1)
    again = nnstudio("run", tmp_path / "new.nnrun", "--epochs", 900, status=1)
    assert again | {"seconds": 0} == first | {"seconds": 0}


def test_flags_that_cannot_apply_are_refused(nnstudio):
    mlp, survey = SAMPLES / "v1/train.nnrun", SAMPLES / "v1/capacity.nnrun"
    assert "already at epoch 6" in nnstudio("run", mlp, "--epochs", 2, status=2)
    assert "has seed 3" in nnstudio("run", mlp, "--seed", 4, status=2)
    assert "no epochs" in nnstudio("run", survey, "--epochs", 20, status=2)
    assert "no model file" in nnstudio("run", survey, "--save-model", "m.json", status=2)
    assert "is a saved run" in nnstudio("train", mlp, status=2)
    assert "a file each" in nnstudio("xor", "--save-run", "a", "--save-model", "./a", status=2)
    assert "--train" in nnstudio("perceptron", "and", "--new", 2, "--save-run", "a", status=2)


def assert_contains(found, known, place="report"):
    """Later releases may report more, and another CPU may round differently."""
    if isinstance(known, dict):
        for key, value in known.items():
            assert_contains(found[key], value, f"{place}.{key}")
    elif isinstance(known, list):
        for one, value in zip(found, known, strict=True):
            assert_contains(one, value, place)
    elif isinstance(known, float):
        assert found == pytest.approx(known, rel=2e-3, abs=1e-5), place
    else:
        assert found == known, place


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("v*/*.nnrun")), ids=lambda p: p.stem)
def test_a_sample_of_each_version_opens_whole_and_goes_on(sample):
    known = json.loads(sample.with_suffix(".json").read_text())
    training = api.load_run(sample)
    experiment = training.experiment
    assert (experiment.step, len(training.run.edits)) == (known["step"], known["edits"])
    assert_contains(strict({k: v.tolist() for k, v in training.curves.items()}), known["curves"])
    assert_contains(strict(experiment.report()), known["saved"])
    assert_contains(strict(training.go_on().experiment.report()), known["ended"])


@pytest.mark.parametrize("name", ["sweep", "xor-benchmark"])
def test_a_sample_sweep_of_each_version_opens_whole(nnstudio, name):
    for version in SAMPLES.glob("v*"):
        sample = version / "sweeps" / f"{name}.nnrun"
        known = json.loads(sample.with_suffix(".json").read_text())
        assert_contains(nnstudio("run", sample), known)


def test_there_is_a_sample_of_each_experiment_in_this_version():
    assert {path.stem for path in SAMPLES.glob(f"v{FORMAT_VERSION}/*.nnrun")} == set(KINDS)
