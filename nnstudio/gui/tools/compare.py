"""Pinned runs beside the current one: curves overlaid, main views, and what differs."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout

from nnstudio.files.report_sections import in_full
from nnstudio.gui import theme
from nnstudio.gui.page import Page
from nnstudio.gui.timeline import Pin
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.views.canvas import Canvas
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card, Choice, above, beside, button
from nnstudio.gui.worker import Frame
from nnstudio.plots import Plot


def differences(pins: list[Pin]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for pin in pins for name in pin.facts)
    rows = {name: [pin.facts.get(name) for pin in pins] for name in names}
    return {name: values for name, values in rows.items() if len(set(values)) > 1}


def curves_of(pin: Pin) -> dict[str, Plot]:
    """Each labelled curve as a plot of its own, under a name that other runs give it too."""
    return {
        f"{plot.y_label} by {plot.x_label}: {series.label}": replace(plot, series=(series,))
        for plot in pin.plots
        for series in plot.series
        if series.label
    }


class _Gallery(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.pins: list[Pin] = []

    def paint(self, painter: QPainter) -> None:
        line, width = self.fontMetrics().height(), self.width() / max(2, len(self.pins))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, pin in enumerate(self.pins):
            room = QRectF(index * width, line, width - 6, self.height() - line)
            size = (
                pin.picture.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            painter.drawPixmap(
                QRectF(room.topLeft(), size), pin.picture, QRectF(pin.picture.rect())
            )
            painter.fillRect(QRectF(room.x(), 3, line - 6, line - 6), theme.shade(index))
            painter.setPen(theme.ink())
            title = QRectF(room.x() + line, 0, room.width() - line, line)
            self.write(painter, title, pin.name, Qt.AlignmentFlag.AlignLeft)
        if len(self.pins) < 2:
            painter.setPen(theme.faint())
            hint = "Press Pin, then change a setting and train again."
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(width, 0, width, self.height()), flags, hint)


class CompareTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.curves, self.gallery, self.table = CurveView(), _Gallery(), QTableWidget()
        self.which = Choice("Curve", "Which curve to overlay", 28)
        self.which.activated.connect(self.refresh)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        timeline = page.timeline
        timeline.pins_changed.connect(self.refresh)
        pin = button("Pin", "Keep the current run for comparison", timeline.pin)
        unpin = button("Unpin all", "Forget the pinned runs", timeline.unpin)
        self.table_card = Card("What differs", self.table)
        top = beside((Card("Curves", self.curves, self.which), 1), (self.table_card, 1))
        views = above((top, 1), (Card("Side by side", self.gallery, pin, unpin), 1))
        QVBoxLayout(self).addWidget(views)

    def draw(self, frame: Frame) -> None:
        pins = [*self.page.timeline.pins, *filter(None, [self.page.timeline.now()])]
        self.gallery.pins = pins
        self.gallery.update()
        self._draw_curves(pins)

        rows = differences(pins)
        self.table_card.heading.setText("What differs" if rows else "Nothing differs yet")
        self.table.setColumnCount(len(pins))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels([pin.name for pin in pins])
        self.table.setVerticalHeaderLabels(list(rows))
        for row, values in enumerate(rows.values()):
            for column, value in enumerate(values):
                self.table.setItem(row, column, QTableWidgetItem(in_full(value)))

    def _draw_curves(self, pins: list[Pin]) -> None:
        curves = [curves_of(pin) for pin in pins]
        self.which.offer(list(dict.fromkeys(name for each in curves for name in each)))
        chosen = {
            i: c[name] for i, c in enumerate(curves) if (name := self.which.currentText()) in c
        }
        if chosen:
            series = (replace(p.series[0], label=pins[i].name, colour=i) for i, p in chosen.items())
            self.curves.show_plot(replace(chosen[max(chosen)], series=tuple(series)))
