"""train, xor and infer, as a script would call them."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
import reference


def test_xor_defaults_learn(nnstudio):
    outputs = np.array([nnstudio("xor", "--seed", seed)["outputs"] for seed in range(100)])
    assert (np.abs(outputs - [0, 1, 1, 0]).max(axis=1) < 0.1).sum() >= 95


@pytest.mark.parametrize(("hidden", "share"), [(2, 0.58), (3, 0.91)])
def test_classic_xor_succeeds_as_often_as_independent_scripts_find(nnstudio, hidden, share):
    runs = [nnstudio("xor", "--hidden", hidden, "--lr", 0.5, "--seed", s) for s in range(150)]
    solved = np.mean([run["train"]["accuracy"] == 1 for run in runs])
    assert solved == pytest.approx(share, abs=3 * np.sqrt(share * (1 - share) / 150))


def mean_accuracy(nnstudio, *arguments):
    runs = [nnstudio("train", *arguments, "--seed", seed) for seed in range(20)]
    return np.mean([run["validation"]["accuracy"] for run in runs])


def test_train_defaults_learn_the_spiral(nnstudio):
    assert mean_accuracy(nnstudio, "spiral") >= 0.95


def test_train_defaults_learn_real_tables(nnstudio, shared):
    assert mean_accuracy(nnstudio, shared / "tables/iris.data") >= 0.93
    assert mean_accuracy(nnstudio, shared / "tables/wine.data", "--target-column", 1) >= 0.96


def test_a_seed_repeats_a_result_whatever_the_threads(nnstudio):
    one, two, other = (
        nnstudio("train", "moons", "--epochs", 5, "--seed", seed, "--threads", threads)["train"]
        for seed, threads in ((3, 1), (3, 2), (4, 1))
    )
    assert one == two != other


def test_classic_model_gives_its_stated_output(nnstudio, shared):
    result = nnstudio("infer", "--model", shared / "classic/xor_model.json", "--input", 0, 1)
    assert result == {"outputs": [[pytest.approx(0.5002002267328075, abs=1e-15)]], "labels": ["1"]}


def test_xor_writes_the_classic_files(nnstudio, tmp_path):
    model = tmp_path / "new" / "model.json"
    result = nnstudio("xor", "--epochs", 700, "--out", tmp_path, "--save-model", model)
    header, *rows = csv.reader((tmp_path / "xor_mlp_curve.csv").read_text().splitlines())
    assert header == ["epoch", "loss", "accuracy"]
    assert [row[0] for row in rows] == [str(epoch) for epoch in range(1, 701)]
    assert (tmp_path / "xor_mlp_learning.png").read_bytes().startswith(b"\x89PNG")

    saved = json.loads(model.read_text())
    layers = [[np.array(part) for part in saved[key]] for key in ("weights", "biases")]
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    outputs = reference.forward(*layers, "sigmoid", "sigmoid", x)[1][-1][:, 0]
    assert saved["layer_sizes"] == [2, 4, 1] and result["outputs"] == pytest.approx(
        outputs, abs=1e-6
    )


def test_a_saved_model_keeps_its_scaling_and_class_names(nnstudio, shared, tmp_path):
    table, model = shared / "tables/penguins.csv", tmp_path / "model.json"
    nnstudio("train", table, "--target-column", "species", "--val", 0, "--save-model", model)
    labels = nnstudio("infer", "--model", model, "--data", table)["labels"]
    rows = list(csv.reader(table.read_text().splitlines()))[1:]
    assert labels == [None if "NA" in row else row[0] for row in rows]


def test_regression_answers_in_the_targets_units(nnstudio, shared, tmp_path):
    table, model = shared / "faults/targets-above-one.csv", tmp_path / "model.json"
    nnstudio("train", table, "--save-model", model)
    outputs = nnstudio("infer", "--model", model, "--data", table)["outputs"]
    np.testing.assert_allclose(outputs, np.loadtxt(table, delimiter=",")[:, -1:], atol=0.75)


def test_divergence_exits_with_1_and_leaves_the_old_model(nnstudio, tmp_path):
    model = tmp_path / "model.json"
    model.write_text("old")
    arguments = ("surface", "--optimizer", "sgd", "--lr", 100, "--save-model", model)
    result = nnstudio("train", *arguments, status=1)
    assert result["stop"] == result["warnings"][0]["code"] == "diverged"
    assert model.read_text() == "old"


def test_faulty_files_are_refused_by_place(nnstudio, shared):
    assert "line 3" in nnstudio("train", shared / "faults/ragged-line-3.csv", status=2)
    error = nnstudio(
        "infer", "--model", shared / "faults/wrong-shapes.json", "--input", 0, 1, status=2
    )
    assert "layer 1" in error and "4×2" in error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("train spirl", "neither a file nor"),
        ("train spiral --lr 0", "--lr"),
        ("train spiral --lr nan", "--lr"),
        ("train spiral --hidden 4 0", "--hidden"),
        ("train spiral --hidden 4000 4000", "limit"),
        ("train spiral --seed -1", "--seed"),
        ("train spiral --threads -1", "--threads"),
        ("train spiral --save-model .", "folder"),
        ("train surface --loss cross-entropy", "not a class"),
        ("train iris --extras xy", "two numeric features"),
        ("train iris --noise 1", "2-D shapes"),
        ("xor --val 0.2", "--val"),
        ("infer --model nowhere.json --input 1", "Cannot read nowhere.json"),
        ("fly", "invalid choice"),
    ],
)
def test_bad_input_gets_one_message(nnstudio, arguments, words):
    assert words in nnstudio(*arguments.split(), status=2)


GOOD = {"layer_sizes": [1, 1], "weights": [[[1]]], "biases": [[0]]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"layer_sizes": [1,', "line 1"),
        ("[]", "JSON object"),
        ("[" * 100_000, "not JSON"),
        ('{"weights": [1, 2], "bias": 0}', "layer_sizes is missing"),
        (json.dumps(GOOD | {"weights": [[[float("nan")]]]}), "weights[0][0][0]"),
        (json.dumps(GOOD | {"biases": [[0, 0]]}), "1 biases"),
        (json.dumps(GOOD | {"preprocessing": {"inputs": {"mean": [0]}}}), "scaling"),
        (json.dumps(GOOD | {"version": 99}), "newer"),
    ],
    ids=range(8),
)
def test_broken_models_are_refused(nnstudio, tmp_path, text, words):
    (tmp_path / "m.json").write_text(text)
    assert words in nnstudio("infer", "--model", tmp_path / "m.json", "--input", 1, status=2)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from nnstudio.cli.main import main; main(['xor'])", "PySide6"),
        ("import nnstudio.gui.app, nnstudio.gui.tabs.mlp.page", "numba"),
    ],
)
def test_start_up_imports_only_what_it_needs(code, unwanted):
    check = f"{code}; import sys; assert {unwanted!r} not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0
