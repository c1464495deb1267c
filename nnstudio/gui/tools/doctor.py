"""Every trouble that the doctor finds in the run, each with a button that tries its remedy."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from nnstudio.gui.tabs.mlp.base import NetworkPage
from nnstudio.gui.tools.tool import Tool
from nnstudio.gui.widgets import Card, button, label
from nnstudio.gui.worker import Frame

_WAITING = "Train, then pause or let the run finish."
_HEALTHY = "Nothing looks wrong.\nTo see the doctor at work, try a huge learning rate."


class DoctorTool(Tool):
    page: NetworkPage

    def __init__(self, page: NetworkPage) -> None:
        super().__init__(page)
        self.resize(640, 420)
        self._shown: object = None
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Findings")
        QVBoxLayout(self).addWidget(self._scroll)

    def draw(self, frame: Frame) -> None:
        page, resting = self.page, bool(frame.step or frame.stop) and not frame.playing
        findings = page.examine() if resting else []
        if (findings, resting) == self._shown:
            return
        self._shown, sheet = (findings, resting), QWidget()
        layout = QVBoxLayout(sheet)
        if not findings:
            note = label(_HEALTHY if resting else _WAITING, wrap=True)
            note.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(note, 1)
        for finding in findings:
            remedy = button(finding.advice, page.explain(finding), partial(page.treat, finding))
            title = finding.code.replace("-", " ").capitalize()
            layout.addWidget(Card(title, label(finding.message, wrap=True), remedy))
        layout.addStretch(1 if findings else 0)
        self._scroll.setWidget(sheet)
