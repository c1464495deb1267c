"""A sweep or an XOR grid is saved like any run, and `nnstudio run` finishes it."""

import json
import signal
from zipfile import ZipFile

import pytest

from nnstudio import api
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.xor_grid import XorGrid
from nnstudio.runs.executors import Crew
from nnstudio.runs.sweep import Sweep

SWEEP = "sweep moons --size 40 --vary epochs=3 --vary hidden=none,2x2 --vary lr=0.1,1e12 --seeds 2"
GRID = "xor-benchmark --hidden 2 3 4 --lr 0.5 5 --epochs 900"
both = pytest.mark.parametrize("words", [SWEEP.split(), GRID.split()], ids=["sweep", "grid"])


def timeless(report):
    return report | {"seconds": 0}


@both
def test_a_finished_one_reports_again_without_training(nnstudio, tmp_path, monkeypatch, words):
    first = nnstudio(*words, "--save-run", tmp_path / "a.nnrun")
    monkeypatch.setattr(Sweep, "run", pytest.fail)
    monkeypatch.setattr(XorGrid, "run", pytest.fail)
    monkeypatch.setattr(XorGrid, "load_kernels", lambda: None)
    again = nnstudio("run", tmp_path / "a.nnrun", "--out", tmp_path / "a.csv", "--no-plot")
    assert timeless(again) == timeless(first)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + len(first["rows"])


@both
def test_an_interrupted_one_is_rescued_and_ends_as_an_unbroken_one(nnstudio, monkeypatch, words):
    gather = Crew.gather

    def one_job(crew, work, common, jobs, quit):
        yield from gather(crew, work, common, list(jobs)[:1], quit)
        signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(Crew, "gather", one_job)
        stopped = nnstudio(*words, status=130)
    whole = nnstudio(*words)
    assert 0 < len(stopped["rows"]) < len(whole["rows"])
    assert timeless(nnstudio("run", stopped["recovery_file"])) == timeless(whole)


@both
def test_what_suits_only_a_single_run_is_refused(nnstudio, tmp_path, words):
    nnstudio(*words, "--save-run", path := tmp_path / "a.nnrun")
    assert "--epochs does not apply" in nnstudio("run", path, "--epochs", 9, status=2)
    with pytest.raises(InputError, match="holds a whole"):
        api.load_run(path)


@pytest.mark.parametrize(
    ("words", "change", "cause"),
    [
        (SWEEP, {"seeds": 3}, "do not fit"),
        (SWEEP, {"axes": {"lr": [-1]}}, "Learning rate"),
        (SWEEP, {"experiment": "chess"}, "no experiment"),
        (GRID, {"settings": {"trials": 4}}, "do not fit"),
    ],
)
def test_a_plan_that_does_not_fit_is_refused(nnstudio, tmp_path, words, change, cause):
    nnstudio(*words.split(), "--save-run", tmp_path / "a")
    with ZipFile(tmp_path / "a") as old, ZipFile(tmp_path / "b", "w") as new:
        new.writestr("run.json", json.dumps(json.loads(old.read("run.json")) | change))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    assert cause in nnstudio("run", tmp_path / "b", status=2)
