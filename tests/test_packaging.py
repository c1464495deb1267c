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


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Start the launcher in a folder. Return where the program then is, and its arguments."""
    for name in ("program", "course", "documents"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "documents")
    monkeypatch.setattr("nnstudio.cli.main.main", lambda: 0)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "program" / "nnstudio"))

    def start(folder, *arguments):
        monkeypatch.setattr(sys, "argv", ["nnstudio", *arguments])
        monkeypatch.chdir(tmp_path / folder)
        with pytest.raises(SystemExit):
            script("launcher")
        return Path.cwd().name, *sys.argv[1:]

    return start


def test_only_a_double_click_moves_to_the_documents(launch):
    assert launch("program") == ("documents",)
    assert launch("program", "inspect", "a.csv") == ("program", "inspect", "a.csv")
    assert launch("course") == ("course",)


def test_a_file_alone_opens_in_the_window(launch, tmp_path):
    for name in ("moons.toml", "xor"):
        (tmp_path / "course" / name).touch()
    assert launch("course", "moons.toml") == ("course", "gui", "moons.toml")
    assert launch("course", "xor") == ("course", "xor")
    assert launch("course", "trian") == ("course", "trian")
