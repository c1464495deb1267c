"""Light and dark palettes, and the colour scales that all views share."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QApplication

from nnstudio.arrays import Array, Floats
from nnstudio.plots import colour

Role = QPalette.ColorRole
BLUE, ORANGE, GREEN, VERMILION = 0, 1, 2, 5  # in plots.COLOURS

_COLOURS = {  # role: light, dark
    Role.Window: ("#f1f2f4", "#26292e"),
    Role.Base: ("#ffffff", "#191b1f"),
    Role.AlternateBase: ("#f6f7f9", "#212429"),
    Role.Button: ("#fafbfc", "#363a41"),
    Role.ToolTipBase: ("#ffffff", "#363a41"),
    Role.Mid: ("#c9cdd3", "#4a4f58"),
    Role.PlaceholderText: ("#626973", "#a0a7b1"),
    Role.Highlight: ("#0072b2", "#2b87c4"),
    Role.Accent: ("#0072b2", "#2b87c4"),
    Role.Link: ("#0072b2", "#56b4e9"),
    Role.HighlightedText: ("#ffffff", "#ffffff"),
}
_TEXT_ROLES = (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText)


def apply(dark: bool) -> None:
    palette = QPalette(QColor(_COLOURS[Role.Button][dark]), QColor(_COLOURS[Role.Window][dark]))
    for role, shades in _COLOURS.items():
        palette.setColor(role, QColor(shades[dark]))
    for role in _TEXT_ROLES:
        palette.setColor(role, QColor("#e8eaed" if dark else "#1c1f24"))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#858b94"))
    QApplication.setPalette(palette)
    palette.setColor(Role.Base, QColor(_COLOURS[Role.Mid if dark else Role.Base][dark]))
    # Otherwise an empty check box would vanish in the dark.
    for kind in ("QCheckBox", "QRadioButton"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]


def paper() -> QColor:
    return QApplication.palette().color(Role.Base)


def ink() -> QColor:
    return QApplication.palette().color(Role.Text)


def ink_on(pixel: int) -> QColor:
    """Black or white, to write on a colour. The eye prefers white on the middle tones."""
    red, green, blue = (((pixel >> shift & 255) / 255) ** 2.2 for shift in (16, 8, 0))
    is_light = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.25
    return QColor("black" if is_light else "white")


def faint() -> QColor:
    return QApplication.palette().color(Role.PlaceholderText)


def rule() -> QColor:
    return QApplication.palette().color(Role.Mid)


def shade(index: int, alpha: float = 1) -> QColor:
    """The colour of a class or a curve."""
    result = QColor(_legible(colour(index), paper().lightness() < 128))
    result.setAlphaF(alpha)
    return result


@cache
def _legible(name: str, dark: bool) -> QColor:
    """On dark paper the darker colours are lightened."""
    result = QColor(name)
    return result.lighter(125) if dark and ink_on(result.rgb()) == QColor("white") else result


@cache
def _blend(background: int, index: int, strength: float) -> Array:
    """128 pixels that run from the background towards a colour."""
    start, end = (
        np.array([c.red(), c.green(), c.blue()]) for c in (QColor(background), shade(index))
    )
    rgb = np.rint(start + np.linspace(0, strength, 128)[:, None] * (end - start)).astype(np.uint32)
    return 0xFF000000 | rgb[:, 0] << 16 | rgb[:, 1] << 8 | rgb[:, 2]


def blends(indices: Sequence[int], strength: float) -> Array:
    return np.array([_blend(paper().rgb(), index, strength) for index in indices])


def levels(values: Floats, count: int) -> Array:
    """Values from 0 to 1 as whole numbers below `count`. NaN counts as 0."""
    return np.fmin(np.fmax(values * count, 0), count - 1).astype(np.intp)


def signed_pixels(values: Floats, strength: float = 1) -> Array:
    """Blue at −1, the background at 0 and orange at +1."""
    blue, orange = blends([BLUE, ORANGE], strength)
    return np.concatenate([blue[::-1], orange]).take(levels(values * 0.5 + 0.5, 256))


def image(pixels: Array) -> QImage:
    """Row 0 of the pixels is the top of the image."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()
