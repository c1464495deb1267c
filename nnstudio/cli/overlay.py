"""`nnstudio overlay`: compare the learning curves in a folder of results."""

import argparse
from pathlib import Path

from nnstudio.cli.flags import add_settings, read_settings
from nnstudio.cli.outcome import Outcome
from nnstudio.files.figures import save_figure
from nnstudio.files.overlay import OverlaySettings, overlay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir", type=Path, default=Path("results"), help="the folder of CSVs (default: results)"
    )
    add_settings(parser, OverlaySettings)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="PNG, SVG or PDF (default: DIR/overlay_METRIC.png)"
    )


def run(args: argparse.Namespace) -> Outcome:
    settings = read_settings(args, OverlaySettings)
    found = overlay(args.dir, settings)
    out = args.out or args.dir / f"overlay_{settings.metric}.png"
    save_figure(out, [found.plot])
    result = {
        "files": found.files,
        "skipped": list(found.skipped),
        "reasons": found.skipped,
        "out": str(out),
    }
    skipped = [f"Skipped: {reason}" for reason in found.skipped.values()]
    return Outcome(result, [f"Drew {', '.join(found.files)}.", *skipped, f"Saved {out}"])
