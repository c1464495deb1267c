"""A card as a picture on white paper: PNG, or SVG and PDF with real lines and text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPen,
    QRegion,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QGraphicsItem, QWidget

from nnstudio.files import figures
from nnstudio.files.report import PNG_SCALE
from nnstudio.gui import theme
from nnstudio.gui.pen import Pen
from nnstudio.gui.views.axes import Axes
from nnstudio.gui.views.canvas import Canvas
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card
from nnstudio.plots import Plot

PNG_DPI = 250
_MARGIN = 10
_OWN_CLIP = QGraphicsItem.GraphicsItemFlag.ItemClipsToShape
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def plot_of(card: Card) -> Plot | None:
    """The plot that a card shows, if it shows one and nothing else."""
    views = [v for v in card.findChildren(CurveView) if v.isVisibleTo(card)]
    if len(views) != 1 or any(other.isVisibleTo(card) for other in card.findChildren(Canvas)):
        return None
    return views[0].plot


def title_of(card: Card) -> str:
    """With what is chosen beside the heading, since a picture has no controls."""
    boxes = card.findChildren(QComboBox, options=_DIRECT)
    chosen = [box.currentText() for box in boxes if not (box.isHidden() or isinstance(box, Pen))]
    return card.heading.text() + "".join(f" ({text})" for text in chosen if text)


def picture(card: Card, kind: str) -> Callable[[], bytes]:
    """Capture a card now. The slow part is left to the result, which any thread may call."""
    if plot := plot_of(card):
        return partial(figures.render, [plot], title_of(card), kind, PNG_DPI)
    size = card.view.size() + QSize(2 * _MARGIN, 2 * _MARGIN + card.heading.minimumHeight())
    if kind == "png":
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        _paint_card(image, card, size)
        return partial(_as_png, image)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    _paint_card((_svg if kind == "svg" else _pdf)(buffer, size, card.logicalDpiY()), card, size)
    content = bytes(buffer.data().data())
    return lambda: content


@contextmanager
def white_paper(redraw: Callable[[], object]) -> Iterator[None]:
    """The light theme for a moment. Nothing is painted on screen meanwhile, so nothing flickers."""

    def switch(dark: bool) -> None:
        theme.apply(dark)
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationPaletteChange)
        redraw()

    if theme.paper() == Qt.GlobalColor.white:
        yield
        return
    switch(False)
    try:
        yield
    finally:
        switch(True)


def _as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(buffer: QBuffer, size: QSize, dpi: int) -> QPaintDevice:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the older version cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(dpi)
    svg.setSize(size)
    svg.setViewBox(QRect(QPoint(), size))
    return svg


def _pdf(buffer: QBuffer, size: QSize, dpi: int) -> QPaintDevice:
    pdf, points = QPdfWriter(buffer), QSizeF(size) * (72 / dpi)
    pdf.setResolution(dpi)
    pdf.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    return pdf


class _Printer(QPainter):
    """Views paint for the screen. This keeps their look at any magnification."""

    def setPen(self, pen: Any) -> None:
        """A width in pixels would vanish on paper, and many SVG viewers get it wrong."""
        pen = QPen(pen)
        if pen.isCosmetic():
            pen.setWidthF((pen.widthF() or 1) / (abs(self.transform().determinant()) ** 0.5 or 1))
            pen.setCosmetic(False)
        super().setPen(pen)

    def drawImage(self, box: Any, image: Any, *source: Any) -> None:
        """A viewer would blur the few pixels of a heatmap, so give it many."""
        smooth = self.testRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if source:
            image = image.copy(QRectF(*source).toRect())
        size = self.transform().mapRect(QRectF(box)).size().toSize()
        if smooth:
            image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        super().drawImage(box, image if smooth else image.scaled(size * PNG_SCALE))


def _paint_card(device: QPaintDevice, card: Card, size: QSize) -> None:
    with _Printer(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(QRect(QPoint(), size), theme.paper())
        heading, width = card.heading, card.view.width()
        title = heading.fontMetrics().elidedText(title_of(card), Qt.TextElideMode.ElideRight, width)
        painter.setPen(theme.ink())
        painter.setFont(heading.font())
        painter.drawText(_MARGIN, _MARGIN + heading.fontMetrics().ascent(), title)
        painter.translate(_MARGIN, _MARGIN + heading.minimumHeight())
        _paint_widget(painter, card.view)


def _paint_widget(painter: QPainter, widget: QWidget) -> None:
    """A widget and its children, but for controls and for what only the mouse brings out."""
    painter.save()
    painter.setFont(widget.font())
    painter.setClipRect(widget.rect())
    if isinstance(widget, Axes):
        _paint_axes(painter, widget)
    elif isinstance(widget, Canvas):
        widget.paint(painter)
    else:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
        for child in widget.findChildren(QWidget, options=_DIRECT):
            if not (child.isHidden() or isinstance(child, QAbstractButton | QComboBox)):
                painter.translate(child.pos())
                _paint_widget(painter, child)
                painter.translate(-child.pos())
    painter.restore()


def _paint_axes(painter: QPainter, axes: Axes) -> None:
    """Without the bitmaps that the scene keeps for the screen."""
    caches = {item: item.cacheMode() for item in axes.scene().items()}
    scatters = [item for item in caches if isinstance(item, pg.ScatterPlotItem)]
    is_png = isinstance(painter.device(), QImage)
    rulers = [axes.item.getAxis(side) for side in ("left", "bottom")]
    try:
        for item in caches:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        for item in scatters:
            if is_png:
                _make_stamps(item, PNG_SCALE)
            else:
                item.setExportMode(True, {"antialias": True})
        for axis in rulers:
            axis.setPen(QPen(theme.faint(), 1))  # it replays a recording, past `_Printer`
            axis.setFlag(_OWN_CLIP)  # or in an SVG it keeps that of the plot
        axes.render(painter, QRectF(axes.rect()), axes.viewport().rect())
    finally:
        for item, mode in caches.items():
            item.setCacheMode(mode)
        for item in scatters:
            if is_png:
                _make_stamps(item, axes.devicePixelRatioF())
            else:
                item.setExportMode(False)
        for axis in rulers:
            axis.setFlag(_OWN_CLIP, False)
        axes.apply_theme()


def _make_stamps(points: pg.ScatterPlotItem, scale: float) -> None:
    """Redraw the small bitmaps that points are stamped with. Stamping is far quicker than paths."""
    points.fragmentAtlas.setDevicePixelRatio(scale)
    points.fragmentAtlas.clear()
    points.data["sourceRect"] = 0
    points.updateSpots()
