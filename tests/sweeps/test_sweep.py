"""`nnstudio sweep`, against the single runs that its rows stand for."""

import csv
import math
import signal
import socket

import pytest

from nnstudio.cli.main import main
from nnstudio.data import builtin
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.experiments.registry import KINDS, experiment_type
from nnstudio.files import sweeps
from nnstudio.runs import axes
from nnstudio.runs.sweep import Case, Result, Sweep, Tally

MOONS = "moons --size 80 --vary epochs=8 --vary hidden=3,4x4 --vary lr=0.05,1e12 --seeds 2"


def test_a_row_is_the_single_run_with_its_settings_and_seed(nnstudio, tmp_path):
    result = nnstudio("sweep", *MOONS.split(), "--seed", 5, "--out", tmp_path)
    assert result["stops"] == {"epochs": 4, "diverged": 4}
    for row in result["rows"]:
        flags = ["--hidden", *row["hidden"], "--lr", row["lr"], "--seed", row["seed"]]
        diverged = row["stop"] == "diverged"
        single = nnstudio("train", "moons", "--size", 80, "--epochs", 8, *flags, status=diverged)
        assert row.get("validation_loss") == (None if diverged else single["validation"]["loss"])

    lines = list(csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines()))
    assert [line["hidden"] for line in lines] == ["3"] * 4 + ["4x4"] * 4
    assert [line["final_epochs"] for line in lines] == ["8", "8", "", ""] * 2
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "name", "value", "score", "read"),
    [
        ("xor --epochs 50", "lr", 1, "train_loss", lambda r: r["train"]["loss"]),
        ("tictactoe --epochs 1 --hidden 4", "mode", "binary", "baseline", lambda r: r["baseline"]),
        ("perceptron or --train", "lr", 0.5, "bias", lambda r: r["bias"]),
        ("perceptron-trials", "steps", 5, "mean_phases", lambda r: r["mean_phases"]),
        ("capacity --n 8 --alpha 2", "sweeps", 5, "mean_q_ls", lambda r: r["rows"][0]["q_ls"]),
        (
            "committee --n 5 --epochs 3 --eta 0.01",
            "schedule",
            "decay",
            "error",
            lambda r: r["error"],
        ),
    ],
)
def test_any_saved_run_is_a_base(nnstudio, tmp_path, command, name, value, score, read):
    command = command.split()
    nnstudio(*command, "--save-run", tmp_path / "base")
    rows = nnstudio("sweep", tmp_path / "base", "--vary", f"{name}={value}", "--seeds", 2)["rows"]
    assert rows[1][score] == read(nnstudio(*command, f"--{name}", value, "--seed", 1))


def test_a_run_that_cannot_start_is_a_row_with_its_reason(nnstudio):
    rows = nnstudio("sweep", "xor", "--vary", "hidden=2,4096x4096")["rows"]
    assert [row["stop"] for row in rows] == ["epochs", "failed"]
    assert "The limit is" in rows[1]["message"] and "train_loss" not in rows[1]


def test_failures_and_the_epoch_limit_are_counted_and_not_averaged():
    tally = Tally(Sweep(MlpExperiment, MlpSettings(), None, {"lr": (2.0, 1.0)}, 4))
    for seed, (stop, epochs) in enumerate([("target", 10), ("target", 20), ("epochs", 500)]):
        tally.add(Result(Case((1.0,), seed), stop, {"epochs": epochs, "train_loss": seed}))
    tally.add(Result(Case((1.0,), 3), "diverged", {}))
    cell = tally.cells[1.0,]
    assert (cell.mean("epochs"), cell.left_out("epochs")) == (15, "1 diverged, 1 at the limit")
    assert (cell.mean("train_loss"), cell.left_out("train_loss")) == (1, "1 diverged")
    (curve,) = sweeps.plot(tally, "epochs").series
    assert curve.x.tolist() == [1, 2] and curve.y[0] == 15 and math.isnan(curve.y[1])


def test_the_table_shows_the_chosen_score(capsys):
    flags = "sweep xor --vary target=1 --vary hidden=1,5 --seeds 3 --score epochs"
    assert main(flags.split()) == 0
    header, hopeless, easy, _ = capsys.readouterr().out.splitlines()[-4:]
    assert "mean epochs" in header and hopeless.endswith("3 at the limit")
    assert 0 < float(easy.split()[2]) < 5000


def test_ctrl_c_ends_a_long_run_and_keeps_the_finished_ones(nnstudio, monkeypatch, tmp_path):
    add = Tally.add
    monkeypatch.setattr(Tally, "add", lambda *a: (add(*a), signal.raise_signal(signal.SIGINT)))
    flags = ["--vary", f"epochs=5,{10**12}", "--out", tmp_path, "--no-plot"]
    result = nnstudio("sweep", "xor", *flags, status=130)
    assert [row["epochs"] for row in result["rows"]] == [5]
    assert len((tmp_path / "sweep.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("--LR", " 0.1, .3,0.1,", (0.1, 0.3)),
        ("lr", "0,1; 0,3", (0.1, 0.3)),
        ("lr", "0.1 3e-1", (0.1, 0.3)),
        ("hidden", "4, 8X8, 2 3, None", ((4,), (8, 8), (2, 3), ())),
        ("extras", "none,x2+xy", ((), ("x2", "xy"))),
        ("class-weights", "Off,true", (False, True)),
        ("activation", "ReLU,tanh", ("relu", "tanh")),
    ],
)
def test_values_are_read_as_people_type_them(name, text, values):
    settings = MlpSettings()
    assert axes.read_values(settings, axes.declaration(settings, name), text) == values


@pytest.mark.parametrize("command", KINDS)
def test_every_setting_has_suggestions_that_read_back(command):
    settings = experiment_type(command).settings_type()
    for name, declared in settings.declarations().items():
        text = axes.suggest_values(settings, declared)
        assert ", ".join(map(axes.show, axes.read_values(settings, declared, text))) == text, name


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--vary", "lr"], "NAME=VALUES"),
        (["--vary", "lr="], "at least one value"),
        (["--vary", "lr=0.1,-1"], "--lr"),
        (["--vary", "lr=0,1 0,3"], "decimal commas"),
        (["--vary", "speed=1"], "no setting called 'speed'"),
        (["--vary", "seed=1,2"], "--seeds"),
        (["--vary", "lr=1", "--vary", "lr=2"], "twice"),
        (["--seeds", 0], "at least 1"),
        (["--vary", "lr=1,2", "--seeds", 50_001], "limit is 100,000"),
    ],
)
def test_bad_sweeps_are_refused(nnstudio, flags, cause):
    assert cause in nnstudio("sweep", "xor", *flags, status=2)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs=loopback,
        silence_logs=50,
    ) as running:
        yield running


def test_a_dask_cluster_gives_the_same_rows_and_a_lost_one_keeps_them(
    nnstudio, cluster, monkeypatch
):
    local = nnstudio("sweep", *MOONS.split(), "--threads", 1)["rows"]
    monkeypatch.setattr(builtin, "reseeded", None)  # so that no run can succeed in this process
    dask = ["--dask", cluster.scheduler_address]
    assert nnstudio("sweep", *MOONS.split(), *dask)["rows"] == local

    add = Tally.add
    monkeypatch.setattr(Tally, "add", lambda *a: (add(*a), cluster.close()))
    rows = nnstudio("sweep", "xor", "--vary", "epochs=5,100000", "--seeds", 20, *dask, status=130)[
        "rows"
    ]
    assert 0 < len(rows) < 40 and {row["stop"] for row in rows} == {"epochs"}


def test_a_scheduler_that_is_not_there_gets_one_message(nnstudio, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("nnstudio.runs.executors.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "Cannot reach" in nnstudio("sweep", "xor", "--dask", address, status=2)
