"""`nnstudio inspect`."""

import json

import pytest

from nnstudio.cli.main import main


@pytest.fixture
def path(tmp_path):
    (tmp_path / "t.csv").write_text("id;kind;size\n1;ja;0,5\n2;nee;?\n3;nee;2\n4;ja;3,5\n")
    return str(tmp_path / "t.csv")


def test_json(path, capsys):
    assert main(["inspect", path, "--target-column", "kind", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    keys = ("rows", "features", "task", "classes", "dropped_rows")
    assert [result[key] for key in keys] == [3, 1, "classify", ["ja", "nee"], 1]
    assert result["class_counts"] == {"ja": 2, "nee": 1}


def test_text(path, capsys):
    assert main(["inspect", path]) == 0
    printed = capsys.readouterr().out
    for part in ("Left out id", "Dropped 1 row", "ja (2), nee (1)", "0.5 to 3.5, mean 2"):
        assert part in printed


def test_bad_input(path, capsys):
    assert main(["inspect", path, "--ignore", "weight"]) == 2
    assert "no column 'weight'" in capsys.readouterr().err
