"""Every command in docs/courses.md runs, in the order given there."""

import re
import shlex

from nnstudio.cli.main import main


def test_the_commands_run_and_write_the_courses_files(request, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {path.name: str(path) for path in shared.glob("*/*")}
    page = (request.config.rootpath / "docs" / "courses.md").read_text("utf-8")
    for line in re.findall(r"`nnstudio ([^`]+)`", page):
        words = [w if w.endswith(".json") else files.get(w, w) for w in shlex.split(line)]
        assert main(words) == 0, line
    written = {path.name for path in (tmp_path / "results").iterdir()}
    assert {"and_gate_trials.csv", "xor_mlp_curve.csv", "tictactoe_multi_curve.csv"} <= written
