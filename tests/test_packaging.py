"""The decisions that the build scripts make. `selftest` tests the built program itself."""

import os
import runpy
import sys
from pathlib import Path

import pytest

from nnstudio.errors import InputError

PACKAGING = Path(__file__).parents[1] / "packaging"

LESSON = """
title = "Mine"
page = "perceptron"
[[step]]
title = "AND"
text = 'Find $w$.'
goals = [{ text = "Train", measure = "finished", equals = true }]
"""


def script(name):
    return runpy.run_path(str(PACKAGING / f"{name}.py"))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"finished"', '"finishd"', r"b\.toml, step 1, goals\[1\]\.measure"),
        ("$w$", r"$\frac{$", r"b\.toml, step 1, text"),
        ('"Yours"', '"Mine"', r"b\.toml has the title of a\.toml"),
    ],
)
def test_a_mistake_in_a_lesson_stops_the_build(right, wrong, message, tmp_path, qapp):
    check, second = script("check_lessons")["check"], LESSON.replace("Mine", "Yours")
    (tmp_path / "a.toml").write_text(LESSON)
    (tmp_path / "b.toml").write_text(second)
    check(tmp_path)
    (tmp_path / "b.toml").write_text(second.replace(right, wrong))
    with pytest.raises(InputError, match=message):
        check(tmp_path)


@pytest.mark.parametrize(
    ("place", "folder", "is_shipped"),
    [
        ("libxcb-cursor.so.0", "/usr/lib/x86_64-linux-gnu", True),
        ("libstdc++.so.6", "/usr/lib/x86_64-linux-gnu", False),
        ("PySide6/Qt/lib/libicuuc.so.73", "/env", True),
        ("PySide6/plugins/imageformats/qsvg.dll", "C:/env", True),
        ("PySide6/plugins/imageformats/qtiff.dll", "C:/env", False),
        ("VCRUNTIME140.dll", "C:/python", True),
        ("icuuc.dll", "C:/conda/Library/bin", False),
        ("ucrtbase.dll", "C:/conda", False),
    ],
)
def test_what_belongs_to_the_system_is_left_to_it(place, folder, is_shipped):
    assert (
        bool(script("contents")["needed"]([(place, f"{folder}/{place}", "BINARY")])) == is_shipped
    )


@pytest.mark.parametrize(
    ("start", "arguments", "end"),
    [
        ("program", [], "home/Documents"),
        ("program", ["inspect", "table.csv"], "program"),
        ("course", [], "course"),
    ],
)
def test_only_a_double_click_moves_to_the_documents(start, arguments, end, tmp_path, monkeypatch):
    for name in ("program", "course", "home/Documents"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "home/Documents")
    monkeypatch.setattr("nnstudio.cli.main.main", lambda: 0)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "program" / "nnstudio"))
    monkeypatch.setattr(sys, "argv", ["nnstudio", *arguments])
    monkeypatch.chdir(tmp_path / start)
    with pytest.raises(SystemExit):
        script("launcher")
    assert Path.cwd() == tmp_path / end
