"""The XOR grid, against single runs of the general engine and against known shares."""

import csv
import signal

import numpy as np
import pytest

from nnstudio import api
from nnstudio.experiments.mlp import xor_grid
from nnstudio.experiments.mlp.xor_grid import GridSettings, XorGrid


def test_each_trial_converges_in_the_epoch_that_its_single_run_does(nnstudio):
    flags = "--hidden 1 2 3 17 --lr 0.3 5 --trials 9 --epochs 3000 --seed 40"
    rows = nnstudio("xor-benchmark", *flags.split())["rows"]
    assert [row["seed"] for row in rows] == [*range(40, 49)] * 8
    for row in rows:
        chosen = {name: row[name] for name in ("hidden", "lr", "seed")}
        curves = api.train("xor", epochs=3000, **chosen).curves
        perfect = curves["epoch"][curves["accuracy"] == 1]
        assert row["epochs_to_converge"] == (perfect[0] if len(perfect) else None)
    assert 18 <= sum(row["epochs_to_converge"] is None for row in rows) < 60


def test_a_lane_ends_on_the_very_weights_of_its_single_run():
    grid = XorGrid(GridSettings(hidden=(5,), lr=(0.7,), trials=70))
    starts = grid.starts(grid.heats()[0]).T
    networks = np.float32(np.column_stack([starts, np.full(70, 0.7), np.zeros(70)]))
    trained = xor_grid.train(networks, xor_grid.workspace(5), 1500)
    for seed in (0, 21, 69):
        model = api.train("xor", hidden=5, lr=0.7, epochs=1500, seed=seed).model
        layers = map(np.column_stack, zip(model.weights, model.biases, strict=True))
        assert trained[seed, :-2].tolist() == np.concatenate([*map(np.ravel, layers)]).tolist()


def test_the_shares_that_converge_are_the_known_ones_on_any_number_of_threads(nnstudio):
    flags = ["xor-benchmark", "--lr", 0.5, "--trials", 1100]
    rows = nnstudio(*flags, "--threads", 3)["rows"]
    assert rows == nnstudio(*flags, "--threads", 1)["rows"]
    solved = np.reshape([row["epochs_to_converge"] is not None for row in rows], (4, -1))
    assert solved.mean(axis=1) == pytest.approx([0.58, 0.91, 0.98, 0.99], abs=0.05)


def test_the_classic_csv_leaves_a_failure_empty(nnstudio, tmp_path):
    nnstudio("xor-benchmark", "--hidden", 1, 5, "--lr", 0.8, "--out", tmp_path / "grid.csv")
    header, *lines = csv.reader((tmp_path / "grid.csv").read_text().splitlines())
    assert header == ["hidden", "lr", "trial", "epochs_to_converge"]
    assert lines[:3] == [["1", "0.8", trial, ""] for trial in "123"]
    assert all(0 < int(line[3]) < 5000 for line in lines[3:])
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_keeps_the_finished_trials(nnstudio, monkeypatch):
    run = XorGrid.run

    def interrupt_the_hopeless(grid, heat, *cancelled):
        if heat.size == 1:
            signal.raise_signal(signal.SIGINT)
        run(grid, heat, *cancelled)

    monkeypatch.setattr(XorGrid, "run", interrupt_the_hopeless)
    flags = f"--hidden 8 1 --lr 1 --epochs {10**12} --threads 1"
    result = nnstudio("xor-benchmark", *flags.split(), status=130)
    assert [row["hidden"] for row in result["rows"]] == [8, 8, 8]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--hidden 0", "--hidden"),
        ("--lr nan", "--lr"),
        ("--lr 1 1", "only once"),
        ("--trials 100000", "limit is 1,000,000"),
    ],
)
def test_bad_grids_are_refused(nnstudio, flags, cause):
    assert cause in nnstudio("xor-benchmark", *flags.split(), status=2)
