"""`nnstudio committee`, as a user types it."""

import csv

import numpy as np
import pytest

from nnstudio.cli.main import main


@pytest.fixture
def table(tmp_path):
    """Write inputs and targets as an ordinary CSV."""

    def write(x, y):
        path = tmp_path / "table.csv"
        path.write_text("\n".join(",".join(map(str, [*a, b])) for a, b in zip(x, y, strict=True)))
        return path

    return write


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


def test_the_files_of_the_course_open_as_they_are(nnstudio, shared):
    folder, flags = shared / "course", ("--p", 2000, "--q", 100)
    mat = nnstudio("committee", folder / "data3.mat", *flags)
    pair = nnstudio("committee", folder / "xi.csv", folder / "tau.csv", *flags)
    np.testing.assert_allclose(mat["weights"], pair["weights"], atol=1e-3)
    assert mat["v"] == [1, 1] and not mat["warnings"]

    xi, tau = (np.loadtxt(folder / name, delimiter=",") for name in ("xi.csv", "tau.csv"))
    e = 0.5 * (np.tanh(np.array(pair["weights"]) @ xi).sum(axis=0) - tau) ** 2
    assert pair["error"] == pytest.approx(e[:2000].mean())
    assert pair["generalization_error"] == pytest.approx(e[2000:2100].mean())
    assert pair["baseline"] == pytest.approx(0.5 * tau[2000:2100].var())


def test_the_preset_of_the_course_is_no_better_than_a_constant(nnstudio, shared):
    result = nnstudio("committee", shared / "course" / "data3.mat", "--preset", "course")
    assert result["settings"]["eta"] == 0.05 and codes(result) == ["no-better-than-baseline"]


def test_a_sorted_table_in_its_own_units_is_learned(nnstudio, table):
    x = np.random.default_rng(0).normal(size=(600, 3))
    y = 5000 + 300 * np.tanh(x @ [1, -0.5, 0.2])
    order = y.argsort()
    result = nnstudio("committee", table((x * [1, 100, 0.01] + 40)[order], y[order]))
    assert result["baseline"] == pytest.approx(0.5 * y.var(), rel=0.25)
    assert 0 < result["generalization_error"] < 0.03 * result["baseline"]
    assert result["scaling"]["targets"]["mean"] == pytest.approx([5000], rel=0.01)


def test_two_classes_are_learned_and_three_are_refused(nnstudio, table):
    x = np.random.default_rng(0).normal(size=(300, 4))
    result = nnstudio("committee", table(x, np.where(x[:, 0] > 0, "yes", "no")))
    assert result["generalization_error"] < 0.3 * result["baseline"]
    assert "has 3 classes" in nnstudio("committee", "iris", status=2)


def test_more_examples_than_there_are_is_refused_with_the_numbers(nnstudio, table):
    path = table(np.random.default_rng(0).normal(size=(50, 2)), np.linspace(0, 1, 50))
    message = nnstudio("committee", path, "--p", 45, "--q", 10, status=2)
    assert "45 + 10 = 55" in message and "only 50" in message
    assert nnstudio("committee", path, "--p", 45)["settings"]["q"] == 5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--k 0", "--k"),
        ("--eta 0", "--eta"),
        ("--eta nan", "--eta"),
        ("--n 10000 --p 5000000", "too many to hold"),
        ("--n 10000 --p 10 --q 10 --runs 1000", "fewer runs"),
        ("--n 2 --teacher-k 3 --overlap 0.5", "N = 2 and M = 3"),
        ("--fresh --compare-p 10", "no training set"),
        ("--shuffle", "--shuffle applies only to a table"),
        ("xor --teacher-k 3", "--teacher-k applies only to a generated teacher"),
        ("xor --preset theory", "--preset theory applies only"),
        ("missing.csv other.csv", "missing.csv"),
    ],
)
def test_bad_input_gets_one_message(nnstudio, flags, cause):
    assert cause in nnstudio("committee", *flags.split(), status=2)


def test_divergence_is_a_failure_but_not_in_a_comparison(nnstudio):
    result = nnstudio("committee", "--adaptive-v", "--eta", 5, status=1)
    assert (result["stop"], result["error"], codes(result)) == ("diverged", None, ["diverged"])
    sound, blown = nnstudio("committee", "--adaptive-v", "--compare-eta", 5)["rates"]
    assert sound["error"] < 1e-6 and blown["error"] is None


def test_comparisons_are_printed_and_written(tmp_path, capsys):
    flags = "--n 10 --runs 3 --compare-p 5 20 --compare-eta 0.001 --out"
    assert main(["committee", *flags.split(), str(tmp_path)]) == 0
    assert "P = 20 " in capsys.readouterr().out
    with (tmp_path / "committee_learning_curve.csv").open() as file:
        curve = {row["p"]: float(row["generalization_error"]) for row in csv.DictReader(file)}
    assert list(curve) == ["5", "20", "200"] and curve["5"] > curve["20"] > curve["200"]
    assert len(list(tmp_path.glob("*.png"))) == 5 and len(list(tmp_path.glob("*.csv"))) == 4
