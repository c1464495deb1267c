"""Plain text with typeset formulas. The text is inserted as characters, never parsed as HTML."""

import math
import re
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QPainter,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QTextEdit

from nnstudio.errors import InputError
from nnstudio.files.lessons.prose import Piece, paragraphs
from nnstudio.gui import theme
from nnstudio.gui.views.formula import typeset

_ENLARGED = {"inline": 1.25, "display": 1.35}  # the formulas' font looks small beside the text's
_FIXED_HEIGHT = QTextBlockFormat.LineHeightTypes.FixedHeight.value
_POINT = re.compile(r"(\(−?[\d.]+,) (?=−?[\d.]+\))")  # such as (1, 0), to keep on one line
_WIDEST, _TALLEST = 150, 20  # times the size of the text


class Formula(NamedTuple):
    svg: bytes
    box: QRectF  # y = 0 is the baseline


class Formulas:
    """Those of one lesson. Typesetting is slow and needs no widget, so a thread can do it."""

    def __init__(self, text_size: int) -> None:
        self._size = text_size
        self.found: dict[Piece, Formula] = {}

    def add(self, prose: str) -> None:
        for piece in (p for pieces in paragraphs(prose) for p in pieces if p.kind != "text"):
            try:
                svg = typeset(piece.content, self._size * _ENLARGED[piece.kind], "black")
                box = QSvgRenderer(svg).viewBoxF()
            except Exception:  # the LaTeX parser's errors have no common class
                box = QRectF()
            across, down = box.width() / self._size, box.height() / self._size
            if not (0 < across < _WIDEST and 0 < down < _TALLEST):
                raise InputError(f"the formula ${piece.content}$ cannot be typeset")
            self.found[piece] = Formula(svg, box)


class ProseView(QTextEdit):
    """As tall as its text."""

    def __init__(self, name: str, room: int) -> None:
        """A formula wider than `room` is shrunk."""
        super().__init__(readOnly=True)
        self._room, self._prose, self._formulas = room, "", Formulas(0)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(0)
        self.viewport().setAutoFillBackground(False)

    def show_prose(self, prose: str, formulas: Formulas) -> None:
        self._prose, self._formulas = prose, formulas
        self.setAccessibleDescription(prose)
        self.setVisible(bool(prose))
        self._write()

    def _write(self) -> None:
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for index, pieces in enumerate(paragraphs(self._prose)):
            block = QTextBlockFormat()
            block.setTopMargin(self.fontMetrics().height() / 2 if index else 0)
            if pieces[0].kind == "display":
                block.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            else:
                block.setLineHeight(self._line_height(pieces), _FIXED_HEIGHT)
            (cursor.insertBlock if index else cursor.setBlockFormat)(block)
            for piece in pieces:
                if piece.kind == "text":
                    cursor.insertText(_POINT.sub("\\1\u00a0", piece.content), QTextCharFormat())
                else:
                    cursor.insertImage(self._picture(piece, f"formula{cursor.position()}"))
        cursor.endEditBlock()
        self._fit()

    def _line_height(self, pieces: list[Piece]) -> float:
        """The same for every line of a paragraph, with or without a formula."""
        heights = [self._formulas.found[p].box.height() - 2 for p in pieces if p.kind != "text"]
        return round(max([1.25 * self.fontMetrics().height(), *heights]))

    def _fit(self) -> None:
        self.document().setTextWidth(self.width())
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def _picture(self, piece: Piece, name: str) -> QTextImageFormat:
        """Qt centres a picture a little above the text's baseline, so it is padded until that
        puts the formula's baseline on the text's."""
        svg, box = self._formulas.found[piece]
        scale, ratio = min(1, self._room / box.width()), self.devicePixelRatioF()
        lift = QFontMetricsF(self.font()).xHeight() / 4
        above, below = -scale * box.top() - lift, scale * box.bottom() + lift
        half = math.ceil(max(above, below) if piece.kind == "inline" else (above + below) / 2)
        top = half - above if piece.kind == "inline" else 0
        width = math.ceil(scale * box.width())

        pixels = math.ceil(width * ratio), math.ceil(2 * half * ratio)
        image = QImage(*pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(svg).render(painter, QRectF(0, top, scale * box.width(), above + below))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(image.rect(), theme.ink())
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)

        picture = QTextImageFormat()
        picture.setName(name)
        picture.setWidth(width)
        picture.setHeight(2 * half)
        picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._write()
