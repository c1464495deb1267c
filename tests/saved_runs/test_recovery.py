"""Autosave, recovery after a crash, and the dialog for an unexpected error."""

import subprocess
import sys
import threading
from contextlib import closing

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from saved_examples import fingerprint, halfway

from nnstudio import api
from nnstudio.errors import InputError
from nnstudio.gui.crash import CrashReporter
from nnstudio.gui.documents import Answer
from nnstudio.gui.recovery import Recovery

HOLD_A_LOCK = """
import sys
from PySide6.QtCore import QLockFile
lock = QLockFile(sys.argv[1])
print(lock.tryLock(0), flush=True)
input()
"""


@pytest.fixture
def recovery(window):
    with closing(Recovery(window)) as started:
        yield started


@pytest.fixture
def left_behind(data_folder):
    """The autosave of another window."""
    path = data_folder / "autosave" / "20200101-000000-0" / "committee.nnrun"
    api.Training(halfway("committee")).save(path)
    return path


def test_autosave_holds_exactly_the_unsaved_work(window, user, recovery, qtbot, tmp_path):
    file = recovery.folder / "train.nnrun"
    recovery.autosave()
    user.draw()
    assert not recovery.folder.exists()
    recovery.autosave()
    qtbot.waitUntil(file.exists)
    assert fingerprint(api.load_run(file).run) == user.look(fingerprint)

    with closing(Recovery(window)) as second:
        second.offer()  # asks nothing, since the first is alive
    assert file.exists()
    assert window.run_files.current.save_to(tmp_path / "a.nnrun")
    recovery.autosave()
    qtbot.waitUntil(lambda: not file.exists())


def test_a_proper_end_leaves_nothing(window, user, qtbot, data_folder):
    with closing(Recovery(window)) as recovery:
        user.train()
        recovery.autosave()
        qtbot.waitUntil((recovery.folder / "train.nnrun").exists)
    assert not list((data_folder / "autosave").iterdir())


def test_work_is_offered_only_once_its_process_is_dead(window, user, recovery, left_behind, qtbot):
    words = [sys.executable, "-c", HOLD_A_LOCK, f"{left_behind.parent}.lock"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline().strip() == b"True"
        recovery.offer()
        other.kill()
    assert not user.questions

    user.replies = [Answer.Open]
    recovery.offer()
    user.settle(lambda frame: frame.step)
    assert "Committee machine" in user.questions[0]
    assert user.look(fingerprint) == fingerprint(halfway("committee"))
    document = window.run_files.current
    assert document.has_unsaved_work and not document.path
    qtbot.waitUntil((recovery.folder / left_behind.name).exists)  # safe from a second crash
    assert not left_behind.exists()


def test_work_that_is_not_recovered_stays_until_it_is_deleted(window, user, left_behind):
    left_behind.write_bytes(b"PK")
    for answer, stays in ((Answer.Cancel, True), (Answer.Open, True), (Answer.Discard, False)):
        user.replies = [answer]
        with closing(Recovery(window)) as recovery:
            recovery.offer()
            user.settle()
        assert left_behind.exists() == stays and not user.replies


def test_a_failed_autosave_says_so(window, user, recovery, qtbot, data_folder):
    data_folder.touch()
    user.draw()
    recovery.autosave()
    qtbot.waitUntil(lambda: "Autosave failed" in window.statusBar().currentMessage())


@pytest.fixture
def reporter(window):
    yield (started := CrashReporter(window))
    started.close()
    if started.dialog:
        started.dialog.close()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", ["window", "worker", "thread"])
def test_a_bug_is_shown_and_logged_and_costs_no_work(window, user, reporter, qtbot, place):
    def bug(*_):
        raise ZeroDivisionError("<b>oops</b>")

    user.train()
    before = user.look(fingerprint)
    for _ in range(3):
        if place == "window":
            QTimer.singleShot(0, bug)
        elif place == "worker":
            window.page.worker.ask(bug)
        else:
            threading.Thread(target=bug).start()
    qtbot.waitUntil(lambda: bool(reporter.dialog) and "A copy" in reporter.dialog.news.text())

    reporter.dialog.copy_button.click()
    for text in (QApplication.clipboard().text(), reporter.log_path.read_text("utf-8")):
        assert text.count("ZeroDivisionError: <b>oops</b>") == 1 and "in bug" in text
    (copy,) = window.run_files.recent
    assert fingerprint(api.load_run(copy).run) == user.look(fingerprint) == before
    assert user.train().step > 5000


@pytest.mark.qt_no_exception_capture
def test_bad_input_is_not_reported_as_a_bug(window, reporter, qtbot):
    def refuse():
        raise InputError("That will not do.")

    QTimer.singleShot(0, refuse)
    qtbot.waitUntil(lambda: window.page.messages.text == "That will not do.")
    assert reporter.dialog is None


def test_a_recovered_run_is_guarded_even_if_it_was_never_on_screen(window, user):
    run = halfway("committee")
    window.pages.open("committee")
    window.run_files.current.show(run, None)
    window.pages.open("train")
    user.replies = [Answer.Cancel]
    assert not window.close()
