"""What the pages that learn from a table share: the choice of data, and of two of its classes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.gui.data_picker import DataPicker
from nnstudio.gui.form import add_row, form_layout
from nnstudio.gui.page import Page
from nnstudio.gui.widgets import Choice

DATA = (*builtin.GATES, "blobs", "moons", "iris", "wine", "digits")


class TwoClassPage(Page):
    data: Dataset

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(builtin.load("and"), skip=["classes"])
        self.picker, self.class_chooser = DataPicker(self, names), QWidget()
        help = "A perceptron tells two classes apart. Rows of the others are left out."
        self.class_boxes = Choice("Class", help), Choice("Against", help)
        rows = form_layout(self.class_chooser)
        for box in self.class_boxes:
            add_row(rows, box.accessibleName(), box)
            box.activated.connect(self._choose_classes)

    @property
    def _pair(self) -> tuple[str, ...]:
        """The user's two classes if this data has them, or else its first two."""
        classes, chosen = self.data.schema.classes, self.choices.get("classes", ())
        if chosen and set(chosen) <= set(classes):
            return chosen
        return classes[:2] if len(classes) > 2 else ()

    def fixed(self) -> Mapping[str, tuple[Any, str]]:
        return {"classes": (self._pair, "they are chosen with the data")}

    def show_data(self) -> None:
        self.picker.show_data()
        classes = self.data.schema.classes
        self.class_chooser.setVisible(len(classes) > 2)
        for box, name in zip(self.class_boxes, self._pair, strict=False):
            box.clear()
            box.addItems(classes)
            box.setCurrentIndex(classes.index(name))

    def _choose_classes(self) -> None:
        first, second = (box.currentIndex() for box in self.class_boxes)
        classes = self.data.schema.classes
        second = (second + (first == second)) % len(classes)
        self.choose({"classes": (classes[first], classes[second])})
        self.show_data()

    def open_data(self, path: Path) -> None:
        self.picker.open(path)
