"""`nnstudio overlay` in the window: the curves of a folder's CSV files in one plot."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from nnstudio.files.overlay import Overlay, OverlaySettings, overlay
from nnstudio.gui.background import LatestJob
from nnstudio.gui.views.curves import CurveView
from nnstudio.gui.widgets import Card, Choice, Notes, button, label
from nnstudio.plots import Plot


class OverlayDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Overlay curves")
        self.resize(860, 580)
        self._folder: Path | None = None
        self._job = LatestJob(self)
        declared = OverlaySettings.declarations()
        self.prefix_box = QLineEdit(placeholderText="any file name")
        self.prefix_box.setAccessibleName("Prefix")
        self.prefix_box.setToolTip(declared["prefix"].help)
        self.prefix_box.textChanged.connect(self._read)
        self.metric_box = Choice("Metric", declared["metric"].help)
        self.metric_box.addItems(declared["metric"].choices)
        self.metric_box.currentIndexChanged.connect(self._read)
        self.curves, self.notes = CurveView(), Notes("Files", 4)
        self.card = Card("Overlay", self.curves)

        choose = button("&Folder…", "The folder that holds the CSV files", self.ask_for_folder)
        choose.setAutoDefault(False)
        controls = QHBoxLayout()
        for widget in (choose, label("Prefix"), self.prefix_box, label("Metric"), self.metric_box):
            controls.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.addLayout(controls)
        layout.addWidget(self.card, 1)
        layout.addWidget(self.notes)

    def ask_for_folder(self) -> None:
        parent = self if self.isVisible() else self.parentWidget()
        title, start = "Choose a folder of CSV files", str(self._folder or "")
        if name := QFileDialog.getExistingDirectory(parent, title, start):
            self.show_folder(Path(name))

    def show_folder(self, folder: Path) -> None:
        self._folder = folder
        self.setWindowTitle(f"Overlay curves: {folder}")
        self.show()
        self._read()

    def show_error(self, message: str) -> None:
        self.notes.show_lines([message], warning=True)

    def _read(self) -> None:
        if folder := self._folder:
            settings = OverlaySettings.make(
                prefix=self.prefix_box.text(), metric=self.metric_box.currentText()
            )
            self._job.start(
                "Reading curves", lambda p: overlay(folder, settings, p), self._show, self._refuse
            )

    def _show(self, found: Overlay) -> None:
        self.curves.show_plot(found.plot)
        skipped = [f"Skipped: {reason}" for reason in found.skipped.values()]
        self.notes.show_lines([f"Drew {', '.join(found.files)}.", *skipped])

    def _refuse(self, message: str) -> None:
        self.curves.show_plot(Plot("", "", ()))
        self.show_error(message)
