import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Autosaves, rescued runs and logs stay out of the real user's folder."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "nnstudio")
    return tmp_path / "nnstudio"


@pytest.fixture
def shared():
    """The folder of real data files that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are not beside this checkout")
    return folder


@pytest.fixture
def nnstudio(capsys):
    """Run a command with --json and return its result. Any other `status` returns its stderr."""

    def run(*arguments, status=0):
        from nnstudio.cli.main import main

        assert main([*map(str, arguments), "--json"]) == status
        out, err = capsys.readouterr()
        if status == 2:
            assert out == "" and err.count("\n") == 1
            return err
        return json.loads(out, parse_constant=pytest.fail)

    return run


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    """The main window at 1366×768 with its first frame drawn, and preferences of its own.

    Asked whether to save its work, the user says no.
    """
    from PySide6.QtCore import QSettings

    from nnstudio.gui import documents
    from nnstudio.gui.window import MainWindow

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(documents, "ask", lambda *_: documents.Answer.Discard)
    main = MainWindow()
    main.resize(1366, 768)
    main.show()
    qtbot.waitUntil(lambda: main.page.frame is not None, timeout=300_000)
    yield main
    main.stop_threads()
    assert all(thread.wait(60_000) for thread in main.threads())
    main.hide()
    main.deleteLater()
