"""The part of the File menu that opens and saves runs, for every page."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog, QMenu

from nnstudio.errors import InputError
from nnstudio.gui.background import BackgroundJob, Progress
from nnstudio.gui.documents import RUNS, Answer, Document, ask_where_to_save
from nnstudio.gui.explore import open_tool
from nnstudio.gui.page import Page
from nnstudio.gui.tabs import PAGES
from nnstudio.gui.worker import load_kernels
from nnstudio.runs.record import Record
from nnstudio.runs.run import Run

if TYPE_CHECKING:
    from nnstudio.files.archives import Archive
    from nnstudio.gui.window import MainWindow

MOST_RECENT = 10
MOST_REPLACED = 8
MOST_REPLACED_BYTES = 300_000_000


class RunFiles(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._documents: dict[Page, Document] = {}
        self._replaced: list[tuple[str, Record]] = []  # the latest first
        self._retitle = QTimer(self, singleShot=True, interval=200)
        self._retitle.timeout.connect(self._show_title)
        window.pages.switched.connect(self._meet_pages)
        self._meet_pages()

    def add_actions(self, menu: QMenu) -> None:
        add = self._window.add_action
        add(menu, "Open &run…", "Ctrl+L", self._choose_run)
        self.recent_menu = menu.addMenu("Open r&ecent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.replaced_menu = menu.addMenu("&Bring back a replaced run")
        self.replaced_menu.aboutToShow.connect(self._list_replaced)
        add(menu, "&Save run", "Ctrl+S", lambda: self.current.save())
        add(menu, "Save run &as…", "Ctrl+Shift+S", lambda: self.current.save_as())
        menu.addSeparator()

    @property
    def documents(self) -> list[Document]:
        return list(self._documents.values())

    @property
    def current(self) -> Document:
        return self._documents[self._window.page]

    @property
    def recent(self) -> list[Path]:
        self._window.preferences.sync()  # another window may have added to them
        names = self._window.preferences.value("recent", [], list)
        return [Path(name) for name in names if name] if isinstance(names, list) else []

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent]))[:MOST_RECENT]
        self._window.preferences.setValue("recent", [str(path) for path in paths])

    def open(self, path: Path, recovered: Callable[[Document], object] | None = None) -> None:
        """Show a saved run on its page. An autosave is `recovered` instead, and stays unsaved."""

        def read(progress: Progress) -> Callable[[], None]:
            from nnstudio.files import archives, saved_runs

            archive = archives.read_archive(path)
            if archive.content.get("command") == "sweep":
                return self._read_sweep(archive)
            record = saved_runs.record_in(archive)
            if all(entry.command != record.kind.command for entry in PAGES):
                raise InputError(f"{path.name} has no page here. Open it with 'nnstudio run'.")
            progress(0.3)
            load_kernels(record.kind)
            return partial(done, saved_runs.resume(path, record))

        def done(run: Run) -> None:
            if not self._show(run, None if recovered else path.absolute()):
                return
            if recovered:
                recovered(self.current)
            else:
                self.remember(path)

        BackgroundJob(self._window, f"Opening {path.name}", read, lambda show: show(), self._refuse)

    def _read_sweep(self, archive: "Archive") -> Callable[[], None]:
        """Return what shows it: its settings and data on their page, and its heatmap above."""
        from nnstudio.files.saved_sweeps import sweep_in
        from nnstudio.gui.tools.sweep import SweepTool, check_fits

        tally, score = sweep_in(archive)
        sweep = tally.sweep
        check_fits(sweep, f"Open {archive.path.name} with 'nnstudio run'.")
        load_kernels(sweep.kind)
        base = Run(sweep.kind(sweep.settings, sweep.data))

        def show() -> None:
            if self._show(base, None):
                tool = open_tool(self._window.page, "sweep")
                assert isinstance(tool, SweepTool)
                tool.show_saved(tally, score)
                self.remember(archive.path)

        return show

    def may_quit(self) -> bool:
        """Ask about each page that holds unsaved work."""
        waiting = [document for document in self.documents if document.has_unsaved_work]
        while waiting:
            document = waiting.pop(0)
            self._window.pages.open(document.page.experiment_type.command)
            answer = document.ask_to_save("quitting", others=bool(waiting))
            if answer in (Answer.Cancel, Answer.NoToAll):
                return answer == Answer.NoToAll
        return True

    def export_onnx(self) -> None:
        content = self._window.page.model()
        if "layer_sizes" not in content:
            raise InputError("Only an MLP can be exported to ONNX. Save this model as JSON.")
        suggestion = self._last_folder() / "model.onnx"
        if not (path := ask_where_to_save(self._window, "Export", suggestion, "ONNX (*.onnx)")):
            return

        def write(progress: Progress) -> None:
            from nnstudio import api

            api.export_onnx(api.Model.from_dict(content), path)

        BackgroundJob(
            self._window, f"Writing {path.name}", write, lambda _: self._tell(path), self._refuse
        )

    def _show(self, run: Run, path: Path | None, ask: bool = True) -> bool:
        self._window.pages.open(run.experiment.command)
        document = self.current
        at_risk = document.has_unsaved_work if ask else document.has_unsaved_points
        if at_risk and document.ask_to_save("another run takes its place") == Answer.Cancel:
            return False
        document.show(run, path)
        return True

    def _choose_run(self) -> None:
        folder = str(self._last_folder())
        kinds = f"{RUNS};;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open a run", folder, kinds)[0]:
            self.open(Path(name))

    def _bring_back(self, record: Record) -> None:
        def done(run: Run) -> None:
            self._show(run, None, ask=False)  # the run that it replaces joins the list

        BackgroundJob(self._window, "Opening", lambda _: record.resume(), done, self._refuse)

    def _meet_pages(self) -> None:
        for page in self._window.pages.built:
            if page not in self._documents:
                document = self._documents[page] = Document(page, self._last_folder)
                document.saved.connect(self._saved)
                document.replaced.connect(self._keep_replaced)
                page.worker.posted.connect(self._retitle_soon)
                page.summarized.connect(self._retitle_soon)
        self._show_title()

    def _last_folder(self) -> Path:
        return next((path.parent for path in self.recent), Path())

    def _saved(self, path: Path) -> None:
        self.remember(path)
        self._tell(path)
        self._show_title()

    def _tell(self, path: Path) -> None:
        self._window.statusBar().showMessage(f"Saved {path}")

    def _refuse(self, message: str) -> None:
        self._window.page.show_error(message)

    def _keep_replaced(self, description: str, record: Record) -> None:
        kept = self._replaced = [(description, record), *self._replaced][:MOST_REPLACED]
        while len(kept) > 1 and sum(record.size for _, record in kept) > MOST_REPLACED_BYTES:
            kept.pop()

    def _list_recent(self) -> None:
        self._fill(self.recent_menu, [(str(p), partial(self.open, p)) for p in self.recent])

    def _list_replaced(self) -> None:
        entries = [(text, partial(self._bring_back, record)) for text, record in self._replaced]
        self._fill(self.replaced_menu, entries)

    def _fill(self, menu: QMenu, entries: Sequence[tuple[str, Callable[[], object]]]) -> None:
        menu.clear()
        for text, act in entries:
            self._window.add_action(menu, text.replace("&", "&&"), "", act)
        if not entries:
            menu.addAction("None yet").setEnabled(False)

    def _retitle_soon(self) -> None:
        if not self._retitle.isActive():
            self._retitle.start()

    def _show_title(self) -> None:
        path = self.current.path
        self._window.setWindowTitle(f"{path.name}[*] – nnstudio" if path else "nnstudio[*]")
        self._window.setWindowModified(self.current.has_unsaved_work)
