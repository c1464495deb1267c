"""The icon and the version, as the operating system shows them."""

from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnstudio import __version__
from nnstudio.resources import resource


def draw_icon(path: Path) -> str:
    """A PNG, which PyInstaller converts to each system's own format."""
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(resource("icons", "nnstudio.svg"))).render(painter)
    image.save(str(path))
    return str(path)


def windows_version() -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    texts = dict.fromkeys(("ProductName", "FileDescription"), "nnstudio")
    texts |= dict.fromkeys(("ProductVersion", "FileVersion"), __version__)
    english = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    translation = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([english]), translation]
    )
