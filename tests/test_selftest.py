"""The checks of `selftest` pass here, and fail when a build lacks something."""

import os
import subprocess
import sys
import time
from functools import partial

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from nnstudio.cli import checks
from nnstudio.cli.selftest import attempt
from nnstudio.engine import compiler
from nnstudio.gui import about
from nnstudio.gui.selftest import WINDOW_CHECKS, tools, wait_until
from nnstudio.gui.tools.worksheet import WorksheetTool

A_BUSY_THREAD = """
import sys, time
from nnstudio.cli.main import main
from nnstudio.gui import selftest

def still_compiling(window, out):
    selftest.wait_until(lambda: window.page.frame)
    window.page.worker.ask(lambda _: time.sleep(3))
    raise selftest.InputError("the verdict")

selftest.selftest = still_compiling
sys.exit(main(["selftest"]))
"""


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


def test_a_tool_that_fails_after_compiling_fails_its_check(window, monkeypatch):
    monkeypatch.setattr(WorksheetTool, "_load", lambda _: time.sleep(2) or {}["kernel"])
    assert "kernel" in attempt("it", partial(tools, window))["error"]


def test_a_busy_thread_does_not_turn_a_failure_into_silent_success(tmp_path):
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    words = [sys.executable, "-c", A_BUSY_THREAD]
    ended = subprocess.run(words, env=os.environ | homes, capture_output=True, text=True)
    assert ended.returncode == 2 and "the verdict" in ended.stderr


def test_a_fault_in_the_event_loop_ends_the_wait(qapp):
    QTimer.singleShot(0, lambda: {}["paint"])
    with pytest.raises(KeyError, match="paint"):
        wait_until(lambda: False, 20)


def test_the_about_box_shows_the_licences_of_a_build(window, tmp_path, monkeypatch):
    monkeypatch.setattr(about, "resource", lambda name: tmp_path / name)
    assert not about.AboutBox(window).findChild(QPlainTextEdit)
    (tmp_path / "licences.txt").write_text("Qt <b>© 2026", encoding="utf-8")
    assert about.AboutBox(window).findChild(QPlainTextEdit).toPlainText() == "Qt <b>© 2026"
