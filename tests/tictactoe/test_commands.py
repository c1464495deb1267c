"""`nnstudio tictactoe`, and `infer` on boards."""

import json

import pytest

from nnstudio.cli.main import main

BOARD = ["1", "0", "1", "-1", "-1", "-1", "0", "1", "0"]  # O has the middle row
RECIPES = {
    "binary": "--hidden 64 --epochs 60 --lr 0.25 --batch 128 --lr-decay 0.002 --target 0.95",
    "multi": "--hidden 96 --epochs 80 --lr 0.3 --batch 256 --lr-decay 0.001 --target 0.90",
}


@pytest.fixture
def classic_model(tmp_path):
    """The four classic keys, of a network that always answers class 0."""
    path = tmp_path / "classic.json"
    weights = {"weights": [[[0] * 9] * 3], "biases": [[1, 0, 0]]}
    path.write_text(json.dumps({"layer_sizes": [9, 3], "learning_rate": 0.3, **weights}))
    return path


@pytest.mark.parametrize("mode", RECIPES)
def test_a_recipe_learns_only_the_majority_class_and_says_so(nnstudio, mode):
    typed = nnstudio("tictactoe", "--mode", mode, *RECIPES[mode].split())
    assert typed["settings"] == nnstudio("tictactoe", "--preset", f"recipe-{mode}")["settings"]
    assert typed["validation"]["accuracy"] == pytest.approx(typed["baseline"], abs=0.005)
    assert typed["validation"]["recall"]["win"] == 0
    codes = {warning["code"] for warning in typed["warnings"]}
    assert codes >= {"no-better-than-baseline", "class-never-predicted"}


def test_the_classic_files(nnstudio, tmp_path):
    model = tmp_path / "model.json"
    result = nnstudio("tictactoe", "--epochs", 5, "--out", tmp_path, "--save-model", model)
    assert result["counts"] == {"ongoing": 4520, "draw": 16, "win": 942}
    assert len(result["importance"]) == 9
    lines = (tmp_path / "tictactoe_multi_curve.csv").read_text().splitlines()
    assert (lines[0], len(lines)) == ("epoch,loss,accuracy", 6)
    last = (tmp_path / "tictactoe_multi_validation.csv").read_text().splitlines()[-1]
    assert float(last.split(",")[2]) == pytest.approx(result["validation"]["accuracy"])
    assert (tmp_path / "tictactoe_multi_learning.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(model.read_text())["layer_sizes"] == [9, 64, 3]


@pytest.mark.parametrize("flags", ["--mode binary", "--mode multi", "--one-hot", "--val 0"])
def test_infer_repeats_the_sample_predictions(nnstudio, tmp_path, flags):
    model = tmp_path / "model.json"
    samples = nnstudio("tictactoe", "--epochs", 5, "--save-model", model, *flags.split())["samples"]
    table = tmp_path / "boards.csv"
    table.write_text("\n".join(",".join(map(str, sample["board"])) for sample in samples))
    result = nnstudio("infer", "--model", model, "--data", table, "--ttt-gt")
    assert result["labels"] == [sample["predicted"] for sample in samples]
    for sample, outputs, truth in zip(
        samples, result["outputs"], result["ground_truth"], strict=True
    ):
        assert outputs == pytest.approx(sample["outputs"], abs=1e-5)
        assert (truth == "win") == (sample["true"] == "win")


def test_a_classic_model_gets_the_classic_lines(classic_model, capsys):
    command = ["infer", "--model", str(classic_model), "--input", *BOARD]
    main(command)
    assert capsys.readouterr().out.splitlines()[2:] == ["Argmax Class=0"]
    main([*command, "--labels", "--ttt-gt"])
    assert capsys.readouterr().out.splitlines()[2:] == [
        "Argmax Class=0",
        "Argmax Label=ongoing",
        "GroundTruth Class=2 Label=win (0=ongoing,1=draw,2=win)",
    ]


def test_another_model_of_that_shape_keeps_its_own_classes(nnstudio, tmp_path):
    table, model = tmp_path / "table.csv", tmp_path / "model.json"
    rows = [",".join(map(str, [*range(k, k + 9), k % 3])) for k in range(12)]
    table.write_text("\n".join(["x1,x2,x3,x4,x5,x6,x7,x8,x9,y", *rows]))
    nnstudio("train", table, "--epochs", 1, "--save-model", model)
    assert nnstudio("infer", "--model", model, "--input", *BOARD)["labels"][0] in "012"


def test_ground_truth_for_gaps_and_unreachable_boards(nnstudio, classic_model, tmp_path):
    table = tmp_path / "boards.csv"
    table.write_text("0,0,0,0,1,0,0,0,0\n1,1,1,0,0,0,0,0,0\n1,,0,0,0,0,0,0,0\n")
    result = nnstudio("infer", "--model", classic_model, "--data", table, "--ttt-gt")
    assert result["ground_truth"] == ["ongoing", "win", None]
    assert result["reachable"] == [True, False, None]


def test_ground_truth_refuses_what_is_no_board(nnstudio, classic_model, tmp_path):
    flags = ["--ttt-gt", "--input", *BOARD[:8], 2]
    assert "Input 9 is 2" in nnstudio("infer", "--model", classic_model, *flags, status=2)
    nnstudio("xor", "--epochs", 1, "--save-model", xor := tmp_path / "xor.json")
    assert "takes 2" in nnstudio("infer", "--model", xor, "--ttt-gt", "--input", 0, 1, status=2)
