"""`nnstudio selftest`: check an installation in the real window."""

import argparse
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nnstudio import engine
from nnstudio.cli.outcome import Outcome
from nnstudio.files.atomic import check_writable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to save a PNG of each tab")


def attempt(name: str, check: Callable[[Path], None]) -> dict[str, Any]:
    """Run a check in an empty folder."""
    error = None
    with tempfile.TemporaryDirectory(prefix="nnstudio é ", ignore_cleanup_errors=True) as folder:
        try:
            check(Path(folder))
        except Exception as fault:
            place = traceback.extract_tb(fault.__traceback__)[-1]
            error = f"{type(fault).__name__}: {fault} ({Path(place.filename).name}:{place.lineno})"
    return {"name": name, "passed": error is None, "error": error}


def run(args: argparse.Namespace) -> Outcome:
    from nnstudio.gui.app import studio
    from nnstudio.gui.selftest import WINDOW_CHECKS, selftest

    if args.out:
        check_writable(args.out / "tab.png")
    with studio() as window:
        result = selftest(window, args.out)
        checks = [attempt(check.__name__, partial(check, window)) for check in WINDOW_CHECKS]
    from nnstudio.cli.checks import CHECKS  # only now, or it would count as start-up time

    checks += [attempt(check.__name__, check) for check in CHECKS]
    family = engine.compiler.FAMILY
    result |= {"checks": checks, "shipped_kernels": family}

    lines = [
        "Window after {seconds_to_window:.2f} s, first training frame after"
        " {seconds_to_first_frame:.2f} s".format(**result),
        f"Kernels: shipped, for {family}" if family else "Kernels: compiled on this computer",
    ]
    for tab in result["tabs"]:
        verdict = "learned" if tab["learned"] else "DID NOT LEARN"
        figures = "{fps:.0f} frames/s, longest stall {longest_stall_ms:.0f} ms".format(**tab)
        lines.append(f"{tab['name']}: {verdict}, {figures}")
    for check in checks:
        verdict = "passed" if check["passed"] else f"FAILED, {check['error']}"
        lines.append(f"{check['name']}: {verdict}")
    verdicts = [tab["learned"] for tab in result["tabs"]] + [check["passed"] for check in checks]
    return Outcome(result, lines, failed=not all(verdicts))
