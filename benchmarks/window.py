"""The window's goals, measured on every page during real training.

Run it on a display, or as `xvfb-run -s "-screen 0 1366x768x24" python -m benchmarks.window`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SECONDS = 3.0

BARE = """
import pyqtgraph as pg
app = pg.mkQApp()
window = pg.PlotWidget()
window.resize(1360, 728)
window.show()
while not window.windowHandle().isExposed():
    app.processEvents()
window.repaint()
print(flush=True)
"""
STUDIO = """
import os
from nnstudio.gui.app import studio
from nnstudio.gui.selftest import wait_until
with studio() as window:
    wait_until(window.windowHandle().isExposed)
    window.repaint()
    print(flush=True)
    window.page.toggle_training()
    wait_until(lambda: window.page.frame and window.page.frame.step)
    print(flush=True)
    os._exit(0)
"""

# Settings that keep each page busy for longer than it is watched.
CASES = [
    ("XOR, millions of epochs", "train", "xor", {"epochs": 10**12}),
    ("spiral", "train", "spiral", {"epochs": 10**9}),
    ("digits", "train", "digits", {"epochs": 10**9}),
    ("100,000 rows, 512 512", "train", "large", {"epochs": 10**9, "hidden": (512, 512)}),
    ("tic-tac-toe", "tictactoe", None, {"epochs": 10**9, "lr_decay": 0}),
    ("committee", "committee", None, {"epochs": 10**8}),
    ("learn a line, XOR", "perceptron", "xor", {"max_phases": 10**9}),
    ("many trials, XOR", "perceptron-trials", "xor", {"trials": 100_000}),
    ("capacity", "capacity", None, {"sets": 10_000}),
    ("learn a rule", "generalization", None, {"sets": 10_000}),
]


def launch_times(code: str) -> list[float]:
    """The best of five launches, for each line that the program prints."""
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
            runs.append([time.perf_counter() - start for _ in process.stdout])
    return [min(times) for times in zip(*runs, strict=True)]


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def data_for(name: str):
    from benchmarks.mlp import synthetic
    from nnstudio.data import builtin

    return synthetic(100_000, 20, 3) if name == "large" else builtin.load(name)


def headless_seconds(page, start: int, end: int) -> float:
    """For the same ticks, since later ones may cost more."""
    from nnstudio.runs.run import Run

    run, marks = Run(page.experiment_type(page.settings, page.data)), [(0, time.perf_counter())]
    while run.experiment.ticks < end:
        run.advance()
        marks.append((run.experiment.ticks, time.perf_counter()))
    return float(np.ptp(np.interp([start, end], *zip(*marks, strict=True))))


def measure(page) -> list[str]:
    from nnstudio.gui.selftest import wait_until

    def timed(act, done) -> float:
        start = time.perf_counter()
        act()
        wait_until(done)
        return 1000 * (time.perf_counter() - start)

    def is_current() -> bool:
        return page.frame is not None and page.frame.generation == page.worker.generation

    def note(run):
        return run.experiment.ticks, time.perf_counter()

    wait_until(is_current)
    page.transport.speed.setValue(page.transport.speed.maximum())
    page.toggle_training()
    wait_until(lambda: False, 0.5)
    marks, frames, memory = [], page.frames_drawn, resident_megabytes()
    page.worker.ask(note, marks.append)
    stall = wait_until(lambda: False, SECONDS)
    page.worker.ask(note, marks.append)
    frames, memory = page.frames_drawn - frames, resident_megabytes() - memory
    assert page.frame.playing, "the run ended while it was being watched"
    pause = timed(page.toggle_training, lambda: not page.frame.playing)
    reset = timed(page.reset, is_current)
    (ticks, start), (later_ticks, end) = marks
    share = headless_seconds(page, ticks, later_ticks) / (end - start)
    figures = (frames / SECONDS, 1000 * stall, pause, reset, memory)
    return [*(f"{figure:.0f}" for figure in figures), f"{share:.0%}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = home
        from nnstudio.gui.app import studio

        (bare,), (shown, training) = launch_times(BARE), launch_times(STUDIO)
        print(f"Bare window {bare:.2f} s; studio {shown:.2f} s ({shown / bare:.1f}x);", end=" ")
        print(f"first training frame {training:.2f} s ({training / bare:.1f}x)\n")
        columns = ["frames/s", "longest stall, ms", "pause, ms", "reset, ms", "memory gained, MB"]
        print("| " + " | ".join(["page", *columns, "throughput"]) + " |\n" + "|---" * 7 + "|")
        with studio() as window:
            for name, command, data, settings in CASES:
                if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                    continue
                page = window.pages.open(command)
                page.forget_choices()
                if data:
                    page.use_data(data_for(data))
                page.choose(settings)
                print("| " + " | ".join([name, *measure(page)]) + " |", flush=True)


if __name__ == "__main__":
    main()
