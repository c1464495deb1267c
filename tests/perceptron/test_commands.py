"""The four commands, as a user types them."""

import csv
import json

import pytest


@pytest.fixture
def nnstudio(nnstudio, tmp_path, monkeypatch):
    """Takes the command as one line, and works in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line, *paths, **options: nnstudio(*line.split(), *paths, **options)


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-1, 1), (2, 4), ("off", "on"), ("ja", "nee")])
def test_answers_come_back_in_the_form_of_the_labels(nnstudio, tmp_path, no, yes):
    (tmp_path / "and.txt").write_text(f"# AND\n0 0 {no}\n0 1 {no}\n1 0 {no}\n1 1 {yes}\n")
    (tmp_path / "bare.txt").write_text("1,1\n0,1\n")
    report = nnstudio("perceptron --new 2 --train --steps 40 and.txt --save m.json")
    assert report["converged"] and report["separable"]
    assert (report["accuracy"][0], len(report["accuracy"])) == (0.25, report["phases"] + 1)
    assert nnstudio("perceptron --load m.json and.txt")["predictions"] == [no, no, no, yes]
    assert nnstudio("perceptron --load m.json bare.txt")["predictions"] == [yes, no]
    saved = json.loads((tmp_path / "m.json").read_text())
    assert (saved["weights"], saved["bias"]) == (report["weights"], report["bias"])
    assert (saved["learning_rate"], saved["activation"]) == (0.1, "heaviside")


def test_a_classic_model_file_predicts(nnstudio, shared):
    model = shared / "classic" / "perceptron_and.json"
    plain = nnstudio("perceptron --load", model, shared / "classic" / "and_gate.txt")
    bipolar = nnstudio("perceptron --load", model, shared / "faults" / "and-bipolar.txt")
    assert (plain["predictions"], bipolar["predictions"]) == ([0, 0, 0, 1], [-1, -1, -1, 1])


def test_tanh_changes_the_output_but_no_decision(nnstudio):
    hard = nnstudio("perceptron or --train --save m.json")
    assert nnstudio("perceptron or --train --activation tanh")["weights"] == hard["weights"]
    soft = nnstudio("perceptron or --load m.json --activation tanh")
    assert soft["predictions"] == [0, 1, 1, 1]
    assert -1 < soft["outputs"][0] < 0 < soft["outputs"][3] < 1


def test_a_loaded_model_trains_on_whatever_the_order_of_columns(nnstudio, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n")
    (tmp_path / "b.csv").write_text("b,a,y\n0,0,0\n1,0,0\n0,1,1\n1,1,0\n")
    first = nnstudio("perceptron a.csv --train --save m.json")
    again = nnstudio("perceptron b.csv --train --load m.json")
    assert (again["accuracy"], again["weights"]) == ([1], first["weights"][::-1])


def test_a_row_with_a_gap_gets_no_prediction(nnstudio, tmp_path):
    (tmp_path / "gap.csv").write_text("x1,x2\n1,1\n1,\n0,0\n")
    nnstudio("perceptron and --train --save m.json")
    assert nnstudio("perceptron gap.csv --load m.json")["predictions"] == [1, None, 0]


def test_trials_write_the_classic_files(nnstudio, tmp_path):
    report = nnstudio("perceptron-trials --trials 30 --steps 20 --max-phases 1 --out results")
    header, *trials = rows_of(tmp_path / "results" / "and_gate_trials.csv")
    assert header == ["trial", "phases_to_converge", "weights", "bias"]
    assert 0 < sum(row[1] == "" for row in trials) == 30 - report["converged"]
    for _, phases, weights, bias in trials:
        (w1, w2), b = json.loads(weights), float(bias)
        assert (max(b, w1 + b, w2 + b) < 0 <= w1 + w2 + b) == (phases == "1")
    curve = rows_of(tmp_path / "results" / "and_gate_accuracy_curve.csv")
    assert curve[:2] == [["phase", "avg_accuracy_percent"], ["0", "25.00"]]
    assert (tmp_path / "results" / "and_gate_learning_curve.png").read_bytes()[1:4] == b"PNG"


def test_trials_that_all_fail_have_no_mean(nnstudio):
    report = nnstudio("perceptron-trials xor --max-phases 20")
    assert (report["trials"], report["converged"], report["mean_phases"]) == (20, 0, None)


@pytest.mark.parametrize("command", ["capacity", "generalization"])
def test_curves_are_written_as_they_are_reported(nnstudio, tmp_path, command):
    report = nnstudio(f"{command} --n 10 20 --alpha 0.5 2 --sets 8 --out .")
    header, *rows = rows_of(tmp_path / f"{command}.csv")
    assert [row["p"] for row in report["rows"]] == [5, 20, 10, 40]
    for row, expected in zip(rows, report["rows"], strict=True):
        assert dict(zip(header, map(float, row), strict=True)) == pytest.approx(expected)
    assert (tmp_path / f"{command}.png").read_bytes()[1:4] == b"PNG"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("capacity --n 0", "--n"),
        ("capacity --alpha -1", "--alpha"),
        ("capacity --alpha nan", "--alpha"),
        ("capacity --n 2 --alpha 0.1", "no examples"),
        ("capacity --n 10000 --alpha 3", "limit is 500 MB"),
        ("capacity --n 400 --exact", "N = 300"),
        ("generalization --noise 0.7", "--noise"),
        ("generalization --sets 0", "--sets"),
        ("perceptron and --train --new 3", "3 inputs"),
        ("perceptron and --new 3", "3 inputs"),
        ("perceptron and", "--train"),
        ("perceptron iris --train", "--classes"),
        ("perceptron iris --train --classes setosa rose", "two of these"),
        ("perceptron surface --train", "two classes"),
        ("perceptron-trials --trials 0", "--trials"),
    ],
)
def test_impossible_requests_get_one_clear_message(nnstudio, line, cause):
    assert cause in nnstudio(line, status=2)
