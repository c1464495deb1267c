"""When to draw: once a worker has a frame, but not too often, and not if nobody would see it."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from nnstudio.gui.worker import Worker

FRAME_SECONDS = 1 / 36


class Pacer(QTimer):
    """Calls `collect`, which takes the worker's frame and shows it in `widget`."""

    def __init__(self, worker: Worker, widget: QWidget, collect: Callable[[], None]) -> None:
        super().__init__(worker, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._widget = widget
        self._drawn_at = -math.inf
        self.timeout.connect(self._note_the_time)
        self.timeout.connect(collect)
        worker.posted.connect(self.schedule)

    def schedule(self) -> None:
        if not self.isActive() and self._is_watched():
            wait = self._drawn_at + FRAME_SECONDS - time.perf_counter()
            self.start(round(1000 * max(0, wait)))

    def _is_watched(self) -> bool:
        """A page's tool windows stay open while another page is in front."""
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        parts = (self._widget, *self._widget.findChildren(QWidget, options=direct))
        return any(part.isVisible() for part in parts)

    def _note_the_time(self) -> None:
        self._drawn_at = time.perf_counter()
