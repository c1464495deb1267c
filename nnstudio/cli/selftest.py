"""`nnstudio selftest`: check an installation in the real window."""

import argparse
from pathlib import Path

from nnstudio.cli.outcome import Outcome
from nnstudio.files.atomic import check_writable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to save a PNG of each tab")


def run(args: argparse.Namespace) -> Outcome:
    from nnstudio.gui.app import studio
    from nnstudio.gui.selftest import selftest

    if args.out:
        check_writable(args.out / "tab.png")
    with studio() as window:
        result = selftest(window, args.out)
    lines = [
        "Window after {seconds_to_window:.2f} s, first training frame after"
        " {seconds_to_first_frame:.2f} s".format(**result)
    ]
    for tab in result["tabs"]:
        verdict = "learned" if tab["learned"] else "DID NOT LEARN"
        figures = "{fps:.0f} frames/s, longest stall {longest_stall_ms:.0f} ms".format(**tab)
        lines.append(f"{tab['name']}: {verdict}, {figures}")
    return Outcome(result, lines, failed=not all(tab["learned"] for tab in result["tabs"]))
