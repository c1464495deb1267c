"""How long each slow action takes in the window, and the longest stall meanwhile.

Run it on a display, or as `xvfb-run -s "-screen 0 1366x768x24" python -m benchmarks.actions`.
"""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QTimer

from benchmarks.wide import write_table
from nnstudio.files.lessons.reading import shipped
from nnstudio.gui import exports
from nnstudio.gui.app import studio
from nnstudio.gui.explore import open_tool
from nnstudio.gui.selftest import wait_until

ROWS = (100_000, 1_000_000)
EPOCHS = 10
WATCH_SECONDS = 2.0  # for a tool, which has no end


def timed(act, done=None) -> tuple[float, float]:
    """Seconds in all, and the longest stall in ms. `act` runs within the event loop."""
    acted, start = [], time.perf_counter()
    QTimer.singleShot(0, lambda: acted.append(act()))
    stall = wait_until(lambda: acted and done()) if done else wait_until(bool, WATCH_SECONDS)
    seconds = time.perf_counter() - start if done else float("nan")
    return seconds, 1000 * max(stall, wait_until(bool, 0.3))


def with_a_table(window, folder: Path, rows: int):
    page, table = window.page, folder / f"{rows}.csv"
    saved, picture, report = (table.with_suffix(s) for s in (".nnrun", ".png", ".html"))
    write_table(table, rows, 20, 2)

    def is_at(step: int) -> bool:
        frame = page.current_frame
        return bool(frame and len(frame.data) == rows and frame.step == step and not frame.playing)

    yield "open the table", timed(lambda: window.open(table), lambda: is_at(0))
    page.choose({"epochs": EPOCHS})
    page.transport.speed.setValue(page.transport.speed.maximum())
    yield f"train {EPOCHS} epochs", timed(page.toggle_training, lambda: is_at(EPOCHS))
    document, card = window.run_files.current, exports.cards_of(page)[0]
    yield "save the run", timed(lambda: document.save_to(saved), saved.exists)
    before = page.worker.generation
    opened = lambda: page.worker.generation > before and is_at(EPOCHS)  # noqa: E731
    yield "open the run", timed(lambda: window.open(saved), opened)
    yield "export a picture", timed(lambda: exports.save_picture(card, picture), picture.exists)
    yield "write the report", timed(lambda: exports.save_report(page, report), report.exists)
    yield "rewind halfway", timed(lambda: page.rewind(EPOCHS // 2), lambda: is_at(EPOCHS // 2))
    for name in ("seeds", "worksheet", "inside", "doctor"):
        yield f"open the tool `{name}`", timed(lambda name=name: open_tool(page, name))
        tool = open_tool(page, name)
        if name == "worksheet":
            yield "next stage of the worksheet", timed(tool.next.click)
        tool.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = home
        with studio() as window:
            wait_until(lambda: window.page.frame)
            small, large = (dict(with_a_table(window, Path(home), rows)) for rows in ROWS)
            print("| action |" + "".join(f" s, {n:,} rows | stall, ms |" for n in ROWS))
            print("|---" * 5 + "|")
            for name in sorted(large, key=lambda name: -large[name][1]):
                cells = (f" {s:.2f} | {stall:.0f} |" for s, stall in (small[name], large[name]))
                print(f"| {name} |" + "".join(cells).replace(" nan", ""))
            figures = timed(lambda: window.open(shipped()[0]), lambda: window.lessons.panel)
            print("\nOpening a lesson: {:.2f} s, with a stall of {:.0f} ms".format(*figures))


if __name__ == "__main__":
    main()
