"""The thread that owns a run. The window sends it commands and collects frames from it."""

import gc
import math
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QThread, Signal

from nnstudio.data.dataset import Dataset
from nnstudio.experiments.base import Experiment
from nnstudio.runs.checkpoints import Checkpoints
from nnstudio.runs.run import CHUNK_SECONDS, Run

_loading = threading.Lock()  # two threads must not import Numba at once
_loaded: set[type] = set()


def load_kernels(kind: type[Experiment[Any]]) -> None:
    with _loading:
        if kind not in _loaded:
            kind.load_kernels()
            _loaded.add(kind)
            gc.freeze()  # Numba's many objects would make each later collection a stall


@dataclass(frozen=True)
class Frame:
    generation: int  # which run it shows
    snapshot: Any
    step: int
    steps: int
    stop: str | None
    playing: bool
    furthest: int  # beyond `step` after a rewind
    settings: Any
    data: Dataset | None
    edits: int  # how many of those asked for it has seen


class Worker(QThread):
    """Public methods are for the window's thread; all they do is queue a command."""

    posted = Signal()  # the mailbox was empty and now holds a frame
    failed = Signal(int, object)  # the generation, and the exception that a command raised
    answered = Signal(object)  # a function for the window's thread to call

    def __init__(self) -> None:
        super().__init__()
        self.generation = 0  # of the last run asked for
        self.edits = 0  # asked for so far
        self.asked_to_play = False
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._mailbox: Frame | None = None
        self._lock = threading.Lock()

        self._run: Run | None = None
        self._run_generation = self._edits_seen = 0
        self._playing = False
        self._until: int | None = None  # where a single step or a replay ends
        self._wanted = 0  # the last step sought
        self._quiet_until = 0.0  # a short replay is not shown, so that dragging does not flicker
        self._pace = math.inf  # steps a second
        self._allowance = 0.0  # the step that the pace has let us reach
        self._clock = 0.0
        self._posted_ticks = 0

    def begin(self, kind: type[Experiment[Any]], make: Callable[[], Run]) -> None:
        """Replace the run. If `make` raises, the old one stays."""
        self.generation = generation = self.generation + 1
        edits = self.edits  # those were for the old run

        def command() -> None:
            if generation == self.generation:  # or a newer request is waiting
                load_kernels(kind)
                self._run_generation, self._edits_seen = generation, edits
                self._run = make()
                self._run.checkpoints = Checkpoints()
                self._playing, self._until = self._playing and self._until is None, None
                self._restart_clock()

        self._commands.put(command)

    def play(self, playing: bool, one_step: bool = False) -> None:
        self.asked_to_play = playing and not one_step

        def command() -> None:
            if playing and self._run:
                self._run.branch()
            self._playing = playing
            self._until = self._run.experiment.step + 1 if one_step and self._run else None
            self._restart_clock()

        self._commands.put(command)

    def seek(self, step: int) -> None:
        """Pause at an earlier step, or at a later one that a rewound run has already seen."""
        self._wanted = step

        def command() -> None:
            self._quiet_until = time.perf_counter() + 0.3
            if self._run and step == self._wanted:  # or the slider has moved on
                self._run.rewind(step)
                self._playing, self._until = self._run.experiment.step < step, step

        self._commands.put(command)

    def set_pace(self, steps_per_second: float) -> None:
        def command() -> None:
            self._pace = steps_per_second
            self._restart_clock()

        self._commands.put(command)

    def ask(self, job: Callable[[Run], Any], then: Callable[[Any], Any] | None = None) -> None:
        """Call `job(run)` between two chunks, and then `then(result)` in the window's thread."""

        def command() -> None:
            if self._run:
                step = self._run.experiment.step
                result = job(self._run)
                if self._run.experiment.step != step:
                    self._restart_clock()
                if then:
                    self.answered.emit(lambda: then(result))

        self._commands.put(command)

    def edit(self, change: dict[str, Any]) -> None:
        self.edits = number = self.edits + 1

        def apply(run: Run) -> None:
            self._edits_seen = number
            run.edit(**change)

        self.ask(apply)

    def take(self) -> Frame | None:
        """The newest frame, unless it shows a run that has since been replaced."""
        with self._lock:
            frame, self._mailbox = self._mailbox, None
        return frame if frame and frame.generation == self.generation else None

    def finish(self) -> None:
        self._commands.put(None)

    def run(self) -> None:
        while True:
            command: Callable[[], None] | None
            try:
                command = self._commands.get(timeout=self._idle_seconds())
                if command is None:
                    return
                obeying = True
            except queue.Empty:
                command, obeying = self._train, False
            try:
                command()
                self._post(replace=obeying or not self._playing)
            except Exception as error:
                self._playing = False
                self.failed.emit(self._run_generation, error)

    def _idle_seconds(self) -> float | None:
        """How long to wait for a command before training on. None is for ever."""
        if not self._playing or not self._run or self._run.experiment.stop == "no-data":
            return None
        behind = self._allowance >= self._run.experiment.step + 1
        return 0 if behind or self._until else CHUNK_SECONDS / 2

    def _restart_clock(self) -> None:
        self._clock = time.perf_counter()
        self._allowance = self._run.experiment.step + 1 if self._run else 0

    def _train(self) -> None:
        assert self._run
        experiment, now = self._run.experiment, time.perf_counter()
        earned = self._allowance + self._pace * max(now - self._clock, 1e-9)
        self._allowance = min(earned, experiment.step + 1 + self._pace / 10, 2.0**62)
        self._clock = now
        self._run.advance(self._until or int(self._allowance))
        arrived = self._until is not None and experiment.step >= self._until
        if experiment.stop not in (None, "no-data") or arrived:
            self._playing = False

    def _post(self, replace: bool) -> None:
        """While training, a frame that the window has not yet collected is left alone."""
        if not self._run or not (replace or self._mailbox is None):
            return
        if self._playing and time.perf_counter() < self._quiet_until:
            return
        e = self._run.experiment
        if not replace and e.ticks == self._posted_ticks:
            return
        self._posted_ticks = e.ticks
        playing = self._playing and not self._until
        progress = (e.step, e.steps, e.stop, playing, self._run.furthest)
        inputs = (e.settings, e.data, self._edits_seen)
        frame = Frame(self._run_generation, e.snapshot(), *progress, *inputs)
        with self._lock:
            was_empty, self._mailbox = self._mailbox is None, frame
        if was_empty:
            self.posted.emit()
