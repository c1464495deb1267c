"""`nnstudio export`: a saved MLP for other programs to run."""

import argparse
from pathlib import Path

from nnstudio import api
from nnstudio.cli.outcome import Outcome
from nnstudio.files.onnx_export import INPUT, OUTPUT, describe
from nnstudio.files.tables.table import listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a saved MLP")
    parser.add_argument("--onnx", type=Path, required=True, metavar="FILE", help="where to write")


def run(args: argparse.Namespace) -> Outcome:
    model = api.load_model(args.model)
    api.export_onnx(model, args.onnx)
    about = describe(model)
    lines = [
        f"Wrote {args.onnx}.",
        f"Input {INPUT!r}, float32: {listing(about['features'], 12)}",
        *(
            f"  {name}: " + ", ".join(f"{code:g} for {text}" for text, code in codes.items())
            for name, codes in about["categories"].items()
        ),
        f"Output {OUTPUT!r}, float32: {listing(model.unit_names()[1], 12)}",
    ]
    return Outcome({"file": str(args.onnx), "input": INPUT, "output": OUTPUT, **about}, lines)
