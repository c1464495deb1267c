"""The main window: menus and a status bar around the pages."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QThread
from PySide6.QtGui import QAction, QCloseEvent, QGuiApplication, QIcon, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from nnstudio.errors import InputError
from nnstudio.files.json_files import save_model
from nnstudio.files.places import LESSON_SUFFIX, is_saved_run
from nnstudio.gui import theme
from nnstudio.gui.data_picker import ask_for_table
from nnstudio.gui.documents import ask_where_to_save
from nnstudio.gui.exchange import Exchange
from nnstudio.gui.explore import add_explore_menu
from nnstudio.gui.lessons.menu import Lessons
from nnstudio.gui.menu_keys import MenuKeys
from nnstudio.gui.page import Page
from nnstudio.gui.pages import Pages
from nnstudio.gui.run_files import RunFiles
from nnstudio.gui.widgets import label
from nnstudio.resources import resource

_MODELS = "Models (*.json)"
_HINT = "F5 trains and pauses, F6 takes one step. Hover over a setting or a view to learn more."


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "nnstudio", "nnstudio"
        )
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = bool(self.preferences.value("dark", system_is_dark, bool))
        theme.apply(dark)
        self.setWindowIcon(QIcon(str(resource("icons", "nnstudio.svg"))))
        self.pages = Pages()
        self.setCentralWidget(self.pages)
        self.run_files = RunFiles(self)
        self._add_menus(dark)
        MenuKeys(self)
        self.statusBar().addWidget(hint := label(_HINT))
        hint.setIndent(4)
        self.pages.switched.connect(self.statusBar().clearMessage)
        room = self.screen().availableGeometry()
        self.resize(min(1360, room.width()), min(860, room.height() - 40))

    @property
    def page(self) -> Page:
        return self.pages.current

    def add_action(self, menu: QMenu, text: str, keys: str, act: Callable[[], object]) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: self.attempt(act))
        return action

    def attempt(self, act: Callable[[], object]) -> None:
        """Do what the user asked, or say on the page why it cannot be done."""
        try:
            act()
        except InputError as error:
            self.page.show_error(str(error))

    def _add_menus(self, dark: bool) -> None:
        add, bar = self.add_action, self.menuBar()
        menu = bar.addMenu("&File")
        self.run_files.add_actions(menu)
        add(menu, "&Open data…", "Ctrl+O", self._open_data)
        add(menu, "Open &model…", "Ctrl+Shift+O", self._open_model)
        add(menu, "Save mode&l…", "Ctrl+M", self._save_model)
        add(menu, "Export model to O&NNX…", "", self.run_files.export_onnx)
        self.exchange = Exchange(self, menu)
        menu.addSeparator()
        add(menu, "&Quit", "Ctrl+Q", self.close)

        menu = bar.addMenu("&Run")
        add(menu, "&Train or pause", "F5", lambda: self.page.transport.press("train"))
        add(menu, "&Step", "F6", lambda: self.page.transport.press("step"))
        add(menu, "&Reset", "Ctrl+R", lambda: self.page.transport.press("reset"))
        add(menu, "&New seed", "Ctrl+N", lambda: self.page.transport.press("seed"))
        menu.addSeparator()
        restore = add(menu, "Restore &default settings", "", lambda: self.page.forget_choices())
        menu.aboutToShow.connect(lambda: restore.setEnabled(not self.page.guided))

        add_explore_menu(self, bar.addMenu("&Explore"))
        self.lessons = Lessons(self, bar.addMenu("&Lessons"))

        menu = bar.addMenu("&View")
        for index in range(self.pages.count()):
            show = lambda index=index: self.pages.setCurrentIndex(index)  # noqa: E731
            add(menu, f"&{self.pages.tabText(index)}", f"Ctrl+{index + 1}", show)
        menu.addSeparator()
        self.dark = add(menu, "&Dark theme", "Ctrl+D", self._change_theme)
        self.dark.setCheckable(True)
        self.dark.setChecked(dark)
        add(menu, "&Full screen", "F11", self._toggle_full_screen)

        add(bar.addMenu("&Help"), "&About nnstudio", "", self._about)

    def open(self, path: Path) -> None:
        """Open a saved run, a lesson, a model or a table, whichever the file is."""
        if is_saved_run(path):
            self.run_files.open(path)
        elif path.suffix.lower() == LESSON_SUFFIX:
            self.lessons.open(path)
        elif path.suffix.lower() == ".json":
            self.page.open_model(path)
        else:
            self.page.open_data(path)

    def _open_data(self) -> None:
        if path := ask_for_table(self):
            self.page.open_data(path)

    def _open_model(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open a model", "", _MODELS)[0]:
            self.page.open_model(Path(name))

    def _save_model(self) -> None:
        model = self.page.model()
        if path := ask_where_to_save(self, "Save the model", Path("model.json"), _MODELS):
            save_model(path, model)
            self.statusBar().showMessage(f"Saved {path}")

    def _change_theme(self) -> None:
        self.preferences.setValue("dark", self.dark.isChecked())
        theme.apply(self.dark.isChecked())

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _about(self) -> None:
        from nnstudio.gui.about import AboutBox

        AboutBox(self).open()

    def threads(self) -> list[QThread]:
        return [*self.findChildren(QThread), *(page.worker for page in self.pages.built)]

    def stop_threads(self) -> None:
        for page in self.pages.built:
            page.worker.finish()
        for thread in self.threads():
            thread.requestInterruption()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.run_files.may_quit():
            self.stop_threads()
        else:
            event.ignore()
