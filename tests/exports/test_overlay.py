"""`nnstudio overlay`."""

import pytest

from nnstudio.files.overlay import OverlaySettings, overlay

FILES = {
    "a_curve.csv": "epoch,loss,accuracy,val_loss,val_accuracy\n1,0.5,0.25,0.6,0.5\n2,0.4,1,0.5,1\n",
    "b_resaved.CSV": "Accuracy;Epoch;Loss\n0,5;1;0,9\n\n0,75;2;0,8\n",
    "gate.csv": "phase,avg_accuracy_percent\n0,25%\n1,100%\n",
    "bench.csv": "hidden,lr,trial,epochs_to_converge\n2,0.3,1,5000\n2,0.3,2,\n",
    "broken.csv": "epoch,loss,accuracy\n1,0.5,0.5\n2,0.4\n3,0.3,1\n",
    "empty.csv": "",
    "notes.txt": "epoch,loss\n1,2\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_each_file_is_read_by_its_header_and_accuracy_is_in_percent(folder):
    plot = overlay(folder, OverlaySettings(metric="accuracy")).plot
    assert {s.label: (s.x.tolist(), s.y.tolist()) for s in plot.series} == {
        "a_curve": ([1, 2], [25, 100]),
        "a_curve, held back": ([1, 2], [50, 100]),
        "b_resaved": ([1, 2], [50, 75]),
        "gate": ([0, 1], [25, 100]),
    }
    assert (plot.x_label, plot.y_label) == ("epoch or phase", "accuracy (%)")


def test_short_curves_stay_visible_beside_a_long_one_and_a_run_has_one_colour(folder):
    assert not overlay(folder, OverlaySettings()).plot.log_x
    (folder / "a_validation.csv").write_text("epoch,val_accuracy\n1,0.5\n5000,0.75\n")
    plot = overlay(folder, OverlaySettings(metric="accuracy")).plot
    assert plot.log_x and plot.x_label == "1 + epoch or phase"
    assert [(s.colour, s.x[0]) for s in plot.series] == [(0, 2), (0, 2), (0, 2), (1, 2), (2, 1)]


def test_skipped_files_are_named_with_the_reason(folder, nnstudio):
    result = nnstudio("overlay", "--dir", folder)
    assert result["files"] == ["a_curve.csv", "b_resaved.CSV"]
    assert result["skipped"] == ["bench.csv", "broken.csv", "empty.csv", "gate.csv"]
    assert "line 3" in result["reasons"]["broken.csv"]
    assert "no column of loss" in result["reasons"]["gate.csv"]
    assert (folder / "overlay_loss.png").read_bytes().startswith(b"\x89PNG")


def test_prefix_and_format(folder, nnstudio):
    result = nnstudio("overlay", "--dir", folder, "--prefix", "B_", "--out", folder / "o.pdf")
    assert (result["files"], result["skipped"]) == (["b_resaved.CSV"], [])
    assert (folder / "o.pdf").read_bytes().startswith(b"%PDF")


def test_nothing_to_draw_is_refused(folder, nnstudio):
    assert "begins with 'z'" in nnstudio("overlay", "--dir", folder, "--prefix", "z", status=2)
    assert "gate.csv has no" in nnstudio("overlay", "--dir", folder, "--prefix", "g", status=2)
    assert "Cannot read the folder" in nnstudio("overlay", "--dir", folder / "no", status=2)


def test_the_classic_samples(shared, tmp_path, nnstudio):
    flags = ("--metric", "accuracy", "--out", tmp_path / "o.svg")
    result = nnstudio("overlay", "--dir", shared / "classic", *flags)
    assert result["files"] == ["and_gate_accuracy_curve.csv", "xor_mlp_curve.csv"]
    assert result["skipped"] == ["and_gate_trials.csv", "xor_benchmark.csv"]
