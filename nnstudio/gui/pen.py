"""The choice of what the mouse does on a boundary view: draw a class, or erase."""

from PySide6.QtGui import QIcon, QPixmap

from nnstudio.data.drawing import MAX_CLASSES, Stroke, can_draw_on
from nnstudio.gui import theme
from nnstudio.gui.page import Page
from nnstudio.gui.views.boundary import BoundaryView
from nnstudio.gui.widgets import Choice

_ERASER_PIXELS = 12


class Pen(Choice):
    def __init__(self, page: Page, view: BoundaryView, most_classes: int = MAX_CLASSES) -> None:
        super().__init__("Pen", "Click or drag on the plot to add points; right-click erases.", 12)
        self._page, self._view, self._most = page, view, most_classes
        self._classes: tuple[str, ...] = ()
        view.touched.connect(self._touch)

    def show_data(self) -> None:
        data = self._page.data
        usable = data is not None and can_draw_on(data) and self._page.may_draw
        self.setHidden(not usable)
        self._view.set_drawable(usable)
        if data is None or not usable or data.schema.classes == self._classes:
            return
        self._classes, chosen = data.schema.classes, self.currentData()
        self.clear()
        names = [f"Draw {name}" for name in self._classes]
        for index, name in enumerate(names + ["Draw a new class"] * (len(names) < self._most)):
            swatch = QPixmap(12, 12)
            swatch.fill(theme.shade(index))
            self.addItem(QIcon(swatch), name, index)
        self.addItem("Erase", -1)
        self.setCurrentIndex(max(0, self.findData(chosen)))

    def _touch(self, x: float, y: float, erase: bool) -> None:
        if erase or self.currentData() < 0:
            across, down = self._view.pixel_size()
            self._page.add_stroke(
                Stroke(x, y, None, (_ERASER_PIXELS * across, _ERASER_PIXELS * down))
            )
        else:
            self._page.add_stroke(Stroke(x, y, self.currentData()))
