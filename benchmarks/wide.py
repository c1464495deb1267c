"""Every feature from the command line, at a usual size and at ten times that size.

The table lists whole-process wall time and peak memory, slowest first.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# A command, and the values of {n} that make the usual job and one ten times as large.
JOBS = [
    ("odd layer sizes", "train digits --hidden 37 19 5 --epochs {n}", 100, 1000),
    ("batch 1", "train spiral --batch 1 --epochs {n}", 200, 2000),
    ("deep and narrow", "train spiral --hidden" + " 3" * 30 + " --epochs {n}", 500, 5000),
    ("many rows", "train rows{n}.csv --epochs 20", 100_000, 1_000_000),
    ("many features", "train features{n}.csv --epochs 20", 1000, 10_000),
    ("many classes", "train classes{n}.csv --task classify --epochs 50", 20, 200),
    ("reading a table", "inspect rows{n}.csv", 100_000, 1_000_000),
    ("saving a run", "train rows{n}.csv --epochs 1 --save-run {n}.nnrun", 100_000, 1_000_000),
    ("opening a run", "run {n}.nnrun --epochs 2 --save-model {n}.json", 100_000, 1_000_000),
    ("infer on a file", "infer --model {n}.json --data rows{n}.csv", 100_000, 1_000_000),
    (
        "saving a model",
        "train digits --hidden 300 {n} --epochs 1 --save-model m{n}.json",
        300,
        3000,
    ),
    ("ONNX export", "export m{n}.json --onnx m.onnx", 300, 3000),
    ("curves and plot", "xor --epochs {n} --out results", 10_000, 100_000),
    ("perceptron on a file", "perceptron rows{n}.csv --new 20 --train", 100_000, 1_000_000),
    ("perceptron trials", "perceptron-trials --trials {n}", 10_000, 100_000),
    ("exact separability", "capacity --n 20 --alpha 2 --exact --sets {n}", 200, 2000),
    ("MinOver", "generalization --n 20 --alpha 1 3 --sets {n}", 200, 2000),
    ("tic-tac-toe, importance", "tictactoe --preset modern --epochs {n}", 200, 2000),
    ("committee", "committee --n 77 --k 3 --runs 4 --epochs {n}", 200, 2000),
    ("XOR grid", "xor-benchmark --trials {n}", 100, 1000),
    ("sweep", "sweep spiral --vary lr=0.01,0.03 --seeds {n}", 5, 50),
]
START_UP = [
    "--version",
    "inspect iris",
    "xor --epochs 1",
    "infer --model start.json --input 0 1",
    "export start.json --onnx start.onnx",
    "perceptron and --new 2 --train",
    "capacity --n 2 --sets 1",
    "tictactoe --epochs 1",
    "committee --epochs 1",
]


def write_table(path: Path, rows: int, features: int, classes: int) -> None:
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, features))
    y = x @ random.normal(size=(features, classes)) + random.normal(size=(rows, classes))
    np.savetxt(path, np.column_stack([x, y.argmax(axis=1)]), "%.4g", ",")


def write_tables() -> None:
    shapes = {f"rows{n}": (n, 20, 2) for n in (100_000, 1_000_000)}
    shapes |= {f"features{n}": (1000, n, 2) for n in (1000, 10_000)}
    shapes |= {f"classes{n}": (10_000, 20, n) for n in (20, 200)}
    for name, shape in shapes.items():
        write_table(Path(f"{name}.csv"), *shape)


def launch(program: list[str], command: str) -> tuple[float, float]:
    """Seconds, and peak megabytes. GNU time starts it, or it would inherit our own peak."""
    start = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%M", "-o", "peak", *program, *command.split()]
    subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, int(Path("peak").read_text()) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wide", description=__doc__)
    parser.add_argument("--program", type=Path, help="a built nnstudio, instead of this Python's")
    built = parser.parse_args().program
    program = [str(built.resolve())] if built else [sys.executable, "-m", "nnstudio"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_tables()
        launch(program, "xor --save-model start.json")
        starts = {c: min(launch(program, c)[0] for _ in range(3)) for c in START_UP}
        print("| start-up | s |\n|---|---|")
        for command, seconds in starts.items():
            print(f"| `{command.split()[0]}` | {seconds:.2f} |")

        rows = []
        for name, command, *sizes in JOBS:
            (small, small_peak), (large, peak) = (
                launch(program, command.format(n=n)) for n in sizes
            )
            cells = f"{sizes[0]:,} | {small:.2f} | {large:.2f} | {small_peak:.0f} | {peak:.0f}"
            rows.append((large, f"| {name} | {cells} |"))
        print("\n| job | n | s | s at 10n | MB | MB at 10n |\n" + "|---" * 6 + "|")
        print("\n".join(row for _, row in sorted(rows, reverse=True)))


if __name__ == "__main__":
    main()
