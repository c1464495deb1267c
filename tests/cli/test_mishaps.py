"""Slips on the command line, and places that cannot be written, cost nothing."""

import errno
import os
import re
import signal
import stat
import subprocess
import sys

import pytest

from nnstudio.cli.main import main
from nnstudio.errors import InputError
from nnstudio.files.atomic import write_text
from nnstudio.runs.run import Run

TABLE = "a,b,c,y\n" + "".join(f"{n / 7},{n % 5},{n % 3},{n % 2}\n" for n in range(12))


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "t.csv").write_text(TABLE)
    return path


@pytest.mark.parametrize(
    "command",
    [
        "train t.csv --save-model t.csv",
        "train t.csv --save-run ./t.csv",
        "train t.csv --out t.csv",
        "sweep t.csv --out t.csv",
        "perceptron t.csv --new 3 --save t.csv",
        "committee other.csv t.csv --save-run t.csv",
    ],
)
def test_a_result_never_replaces_the_data(nnstudio, table, command):
    assert "would replace the data" in nnstudio(*command.split(), status=2)
    assert table.read_text() == TABLE


def test_a_file_in_the_way_of_out_is_found_before_training(nnstudio, table):
    assert "is a file" in nnstudio("xor", "--epochs", 10**12, "--out", table, status=2)


@pytest.mark.skipif(os.name != "posix", reason="pipes and modes")
def test_only_an_ordinary_file_is_replaced_and_it_keeps_its_mode(table):
    os.mkfifo(pipe := table.with_name("pipe"))
    with pytest.raises(InputError, match="device or a pipe"):
        write_text(pipe, "x")
    assert pipe.is_fifo()
    table.chmod(0o600)
    write_text(table, "x")
    assert stat.S_IMODE(table.stat().st_mode) == 0o600


def test_a_read_only_file_is_left_alone(table, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: path != table)  # root may write anything
    with pytest.raises(InputError, match="read-only"):
        write_text(table, "x")
    assert table.read_text() == TABLE


@pytest.mark.parametrize("flag", ["--save-model", "--save-run"])
def test_a_full_disk_does_not_cost_the_training(nnstudio, table, monkeypatch, flag):
    faults = [OSError(errno.ENOSPC, "No space left on device")]

    def fsync(_):
        if faults:
            raise faults.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    message = nnstudio("xor", "--epochs", 30, flag, table, status=2)
    assert "No space left" in message and table.read_text() == TABLE
    kept = nnstudio("run", re.search(r'nnstudio run "(.*)"', message)[1])
    assert kept["outputs"] == nnstudio("xor", "--epochs", 30)["outputs"]


def test_a_killed_training_is_kept(nnstudio, table, monkeypatch):
    advance = Run.advance

    def killed(run):
        advance(run, 3)
        assert callable(signal.getsignal(signal.SIGTERM))  # or the signal would end pytest
        signal.raise_signal(signal.SIGTERM)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance", killed)
        nnstudio("xor", "--epochs", 30, "--save-run", "a.nnrun", status=130)
    assert nnstudio("run", "a.nnrun")["outputs"] == nnstudio("xor", "--epochs", 30)["outputs"]


def test_a_save_clears_the_drafts_of_long_dead_programs_only(table):
    old, fresh = (table.with_name(f".nnstudio-0000000{n}.part") for n in range(2))
    old.touch()
    fresh.touch()
    for path in (old, table):
        os.utime(path, (0, 0))
    write_text(table.with_name("new.txt"), "x")
    assert {path.name for path in table.parent.iterdir()} == {fresh.name, "new.txt", "t.csv"}


def test_a_command_says_which_files_it_wrote(table, capsys):
    main(["xor", "--epochs", "2", "--save-model", "m.json", "--out", ".", "--no-plot"])
    assert capsys.readouterr().out.endswith("Wrote m.json\nWrote xor_mlp_curve.csv\n")


def test_a_repeated_flag_adds_columns(nnstudio, table):
    assert nnstudio("inspect", table, "--ignore", "a", "--ignore", "b")["feature_names"] == ["c"]


@pytest.mark.parametrize("typed", ["-1e-3 -2.", "-.1E-2 -2", "-0,001 -2", "-0.001,-2"])
def test_negative_inputs_are_not_flags(nnstudio, table, typed):
    nnstudio("xor", "--epochs", 1, "--save-model", "m.json")
    infer = ("infer", "--model", "m.json", "--input")
    assert nnstudio(*infer, *typed.split()) == nnstudio(*infer, -0.001, -2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--target y", "--target-column"),
        ("--hidden 8,8", "spaces between"),
        ("--lr 0,1", "with a point"),
        ("--epoch 5", "nnstudio train --help"),
    ],
)
def test_a_slip_is_named(nnstudio, flags, cause):
    assert cause in nnstudio("train", "iris", *flags.split(), status=2)


def test_redirected_output_is_utf_8_whatever_the_locale():
    command = [sys.executable, "-m", "nnstudio", "train", "--help"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    )
    assert "−" in done.stdout.decode()


def test_output_to_a_full_disk_gets_a_message(tmp_path):
    resource = pytest.importorskip("resource")
    with (tmp_path / "output.txt").open("w") as output:
        done = subprocess.run(
            [sys.executable, "-B", "-m", "nnstudio", "inspect", "xor"],
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
    assert done.returncode == 2
    assert done.stderr == "nnstudio: Cannot write the output: File too large.\n"
