"""The row under the transport that rewinds a run, and the runs pinned for comparison."""

from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card, button, label, tip
from nnstudio.gui.worker import Frame
from nnstudio.plots import Plot

if TYPE_CHECKING:
    from nnstudio.gui.page import Page

MOST_PINS = 8
_NOTCHES = 1_000_000  # a slider counts in 32 bits, and a run need not


@dataclass(frozen=True, eq=False)
class Pin:
    """How a run looked, on any page."""

    name: str
    facts: dict[str, Any]  # its data, length and settings, by label
    plots: list[Plot]
    picture: QPixmap  # of the page's top left view


class Timeline(QWidget):
    pins_changed = Signal()

    def __init__(self, page: "Page") -> None:
        super().__init__()
        self._page = page
        self.pins: list[Pin] = []
        self._ahead: Pin | None = None  # the run as it was before being rewound
        self._numbers = count(1)
        self._furthest = 0

        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Timeline")
        self.slider.setToolTip(tip("Drag back to any moment. Training on from there branches."))
        self.slider.valueChanged.connect(self._seek)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label("Timeline"))
        layout.addWidget(self.slider, 1)
        layout.addWidget(button("Pin", "Keep these curves for comparison (Ctrl+P)", self.pin))
        layout.addWidget(button("Unpin all", "Forget the pinned runs", self.unpin))
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        self._furthest = frame.furthest
        if not self.slider.isSliderDown() and (frame.playing or not self._ahead):
            self.slider.blockSignals(True)
            self.slider.setMaximum(min(frame.furthest, _NOTCHES))
            self.slider.setPageStep(max(1, self.slider.maximum() // 10))
            self.slider.setValue(self.slider.maximum() * frame.step // max(1, frame.furthest))
            self.slider.blockSignals(False)

    def _seek(self, notch: int) -> None:
        if not self._ahead:
            self._ahead = self.now()
            self._show_ghosts()
        self._page.rewind(self._furthest * notch // max(1, self.slider.maximum()))

    def leave(self) -> None:
        """The run goes on from where the timeline stands. Pin what lay ahead, if anything did."""
        ahead, self._ahead = self._ahead, None
        if ahead and self.slider.value() < self.slider.maximum():
            self._keep(ahead)
        elif ahead:
            self._show_ghosts()

    def now(self) -> Pin | None:
        page = self._page
        if not (frame := page.frame):
            return None
        facts: dict[str, Any] = {"Data": frame.data.name} if frame.data is not None else {}
        facts[f"{page.experiment_type.step_name.capitalize()}s done"] = frame.step
        declared = frame.settings.declarations()
        facts |= {declared[key].label: value for key, value in frame.settings}
        plots = [view.plot for view in self._curve_views() if view.plot and view.isVisibleTo(page)]
        cards = [card for card in page.views.findChildren(Card) if card.isVisibleTo(page)]
        main = min(cards, key=lambda card: card.mapTo(page, QPoint()).manhattanLength())
        return Pin("Now", facts, plots, main.view.grab())

    def pin(self) -> None:
        if pin := self.now():
            self.show()
            self._keep(pin)

    def unpin(self) -> None:
        self.pins = []
        self._show_ghosts()

    def _keep(self, pin: Pin) -> None:
        self.pins = [*self.pins, replace(pin, name=f"Run {next(self._numbers)}")][-MOST_PINS:]
        self._show_ghosts()

    def _curve_views(self) -> list[CurveView]:
        return self._page.views.findChildren(CurveView)

    def _show_ghosts(self) -> None:
        pins = [*self.pins, *filter(None, [self._ahead])]
        for view in self._curve_views():
            view.show_ghosts([plot for pin in pins for plot in pin.plots])
        self.pins_changed.emit()
