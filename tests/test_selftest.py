"""The checks of `selftest` pass here, and fail when a build lacks something."""

import sys
from functools import partial

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from nnstudio.cli import checks
from nnstudio.cli.selftest import attempt
from nnstudio.engine import compiler
from nnstudio.gui import about
from nnstudio.gui.selftest import WINDOW_CHECKS, wait_until


@pytest.mark.parametrize("check", checks.CHECKS)
def test_each_check_passes(check):
    assert attempt("it", check) == {"name": "it", "passed": True, "error": None}


def test_each_check_of_the_window_passes_and_keeps_nothing(window, data_folder):
    results = [attempt(check.__name__, partial(check, window)) for check in WINDOW_CHECKS]
    assert [result for result in results if not result["passed"]] == []
    assert not data_folder.exists() and not window.preferences.allKeys()


@pytest.mark.parametrize(
    ("check", "module"),
    [
        (checks.modules, "nnstudio.gui.overlay_dialog"),
        (checks.workbooks, "python_calamine"),
        (checks.array_files, "mat4py"),
        (checks.text_tables, "charset_normalizer"),
        (checks.figure_files, "matplotlib.figure"),
        (checks.onnx_export, "onnx"),
        (checks.linear_program, "highspy"),
    ],
)
def test_a_missing_library_fails_its_check(check, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    result = attempt("it", check)
    assert not result["passed"] and module in result["error"]


def test_a_kernel_that_was_not_shipped_fails(monkeypatch):
    monkeypatch.setattr(compiler, "FAMILY", "x86-64-v3")
    monkeypatch.setattr(compiler, "not_shipped", ["mlp.predict"])
    assert "mlp.predict" in attempt("it", checks.kernels)["error"]


def test_a_fault_in_the_event_loop_ends_the_wait(qapp):
    QTimer.singleShot(0, lambda: {}["paint"])
    with pytest.raises(KeyError, match="paint"):
        wait_until(lambda: False, 20)


def test_the_about_box_shows_the_licences_of_a_build(window, tmp_path, monkeypatch):
    monkeypatch.setattr(about, "resource", lambda name: tmp_path / name)
    assert not about.AboutBox(window).findChild(QPlainTextEdit)
    (tmp_path / "licences.txt").write_text("Qt <b>© 2026", encoding="utf-8")
    assert about.AboutBox(window).findChild(QPlainTextEdit).toPlainText() == "Qt <b>© 2026"
