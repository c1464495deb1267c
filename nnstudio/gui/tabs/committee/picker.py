"""Chooses what a committee learns from: a teacher, a table, or inputs and targets in two files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from nnstudio.data.dataset import Dataset
from nnstudio.gui.background import Progress
from nnstudio.gui.data_picker import DataPicker
from nnstudio.gui.page import Page

TEACHER, PAIR = "teacher", "pair"


class SourcePicker(DataPicker):
    def __init__(self, page: Page) -> None:
        super().__init__(page, [TEACHER])
        self.source.addItem("Inputs and targets…", PAIR)

    def pick(self, name: str) -> None:
        self._reading.abandon()
        if name == TEACHER:
            self._page.use_data(None)
        elif name == PAIR:
            self.show_data()
            inputs = QFileDialog.getOpenFileName(self, "Open the inputs, such as xi.csv")[0]
            title, folder = "Open the targets, such as tau.csv", str(Path(inputs).parent)
            if inputs and (targets := QFileDialog.getOpenFileName(self, title, folder)[0]):
                self.open_pair(Path(inputs), Path(targets))
        else:
            super().pick(name)

    def open_several(self, paths: Sequence[Path]) -> None:
        """Of two files, the smaller holds the targets."""
        if len(paths) == 2 and all(path.is_file() for path in paths):
            self.open_pair(*sorted(paths, key=lambda path: -path.stat().st_size))
        else:
            super().open_several(paths)

    def open_pair(self, inputs: Path, targets: Path) -> None:
        def read(progress: Progress) -> Dataset:
            from nnstudio.files.tables.pairs import load_pair

            return load_pair(inputs, targets, progress=progress)

        page = self._page
        self._reading.start(f"Reading {inputs.name}", read, page.use_data, page.show_error)

    def show_data(self) -> None:
        super().show_data()
        self._summary.setHidden(self._page.data is None)
        if self._page.data is None:
            self.shape_form.hide()
            if self.source.itemData(0) != TEACHER:  # the table that was in use
                self.source.removeItem(0)
            self.source.setCurrentIndex(0)
