"""Typeset equations."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from nnstudio.gui import theme
from nnstudio.gui.background import LatestJob, Progress
from nnstudio.gui.views.canvas import Canvas

_GAP = 8
_USUAL_WIDTH = 520  # in a wider view, as on a projector, the lines grow
_typesetting = threading.Lock()  # ziamath reads its font through one shared buffer


@lru_cache(maxsize=256)
def typeset(latex: str, size: float, colour: str) -> bytes:
    """An equation as SVG. This takes tens of milliseconds, and the first call far longer."""
    import ziamath

    ziamath.config.svg2 = False  # Qt reads only SVG 1
    with _typesetting:
        return ziamath.Latex(latex, size=size, color=colour).svg().encode()


class FormulaView(Canvas):
    """Lines of LaTeX, one under another, shrunk if they would not fit."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[str] = ()
        self._typesetter = LatestJob(self)

    def show_lines(self, lines: Sequence[str]) -> None:
        """They appear once another thread has filled `typeset`'s cache."""
        style = self._style()

        def prepare(progress: Progress) -> None:
            for done, line in enumerate(lines):
                progress(done / len(lines))
                typeset(line, *style)

        def show(_: object) -> None:
            self.lines = lines
            self.update()

        self._typesetter.start("Typesetting", prepare, show, show)

    def _style(self) -> tuple[float, str]:
        return 1.1 * self.fontMetrics().height(), theme.ink().name()

    def paint(self, painter: QPainter) -> None:
        size, ink = self._style()
        drawings = [QSvgRenderer(typeset(line, size, ink)) for line in self.lines]
        boxes = [drawing.viewBoxF() for drawing in drawings]
        most = max(1, self.width() / _USUAL_WIDTH)
        shrink = min(most, self.height() / (sum(box.height() + _GAP for box in boxes) or 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        top = _GAP / 2
        for line, drawing, box in zip(self.lines, drawings, boxes, strict=True):
            left = 2 * size if line.startswith("=") else 2
            scale = min(shrink, (self.width() - left - 2) / box.width())
            drawing.render(painter, QRectF(left, top, scale * box.width(), scale * box.height()))
            top += scale * box.height() + shrink * _GAP

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 60)
