"""The About box."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QPlainTextEdit, QWidget

from nnstudio import __version__
from nnstudio.gui.widgets import label
from nnstudio.resources import resource

_CREDITS = (
    "Watch neural networks learn. Free software under the MIT licence. It uses Qt {qt} and PySide6"
    " under the GNU LGPL, version 3. The iris data are by Fisher, the wine data by Forina and"
    " others, and the digits by Alpaydin and Kaynak."
)


class AboutBox(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About nnstudio")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        icon = label()
        icon.setPixmap(parent.windowIcon().pixmap(64))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)

        layout = QGridLayout(self)
        layout.setHorizontalSpacing(16)
        layout.setColumnStretch(1, 1)
        layout.addWidget(icon, 0, 0, 2, 1)
        layout.addWidget(label(f"nnstudio {__version__}", bold=True), 0, 1)
        layout.addWidget(label(_CREDITS.format(qt=qVersion()), wrap=True), 1, 1)
        layout.addWidget(buttons, 3, 0, 1, 2)

        # Only a packaged build contains other people's libraries, and so this file.
        if (licences := resource("licences.txt")).is_file():
            text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
            text.setAccessibleName("Third-party licences")
            text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            text.setPlainText(licences.read_text(encoding="utf-8"))
            layout.addWidget(text, 2, 0, 1, 2)
            layout.setRowStretch(2, 1)
            self.resize(820, 560)
