"""The tab widget that holds every page, and builds each on first sight."""

import importlib
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from nnstudio.gui.page import Page
from nnstudio.gui.tabs import FIRST, PAGES, PageEntry
from nnstudio.gui.widgets import TabBar


class _Slot(QWidget):
    def __init__(self, entry: PageEntry) -> None:
        super().__init__()
        self.entry = entry
        self.page: Page | None = None
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def fill(self) -> Page:
        if self.page is None:
            module, name = self.entry.where.split(":")
            page = getattr(importlib.import_module(f"nnstudio.gui.tabs.{module}"), name)()
            self._layout.addWidget(page)
            self.page = page
        return self.page


class _Tabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setTabBar(TabBar())
        self.setDocumentMode(True)
        self.tabBar().setExpanding(False)


class Pages(_Tabs):
    switched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._slots = {entry.command: _Slot(entry) for entry in PAGES}
        for tab, group in groupby(self._slots.values(), lambda slot: slot.entry.tab):
            slots = list(group)
            self.addTab(slots[0] if len(slots) == 1 else self._inner_tabs(slots), tab)
        self.open(FIRST)
        self.currentChanged.connect(self._switch)

    def _inner_tabs(self, slots: list[_Slot]) -> QTabWidget:
        tabs = _Tabs()
        for slot in slots:
            tabs.addTab(slot, slot.entry.title)
        tabs.currentChanged.connect(self._switch)
        return tabs

    def _switch(self) -> None:
        self._current_slot.fill()
        self.switched.emit()

    @property
    def _current_slot(self) -> _Slot:
        widget = self.currentWidget()
        slot = widget.currentWidget() if isinstance(widget, QTabWidget) else widget
        assert isinstance(slot, _Slot)
        return slot

    @property
    def current(self) -> Page:
        return self._current_slot.fill()

    @property
    def built(self) -> list[Page]:
        return [slot.page for slot in self._slots.values() if slot.page]

    def open(self, command: str) -> Page:
        """Bring the page of an experiment to the front."""
        slot = self._slots[command]
        for index in range(self.count()):
            tab = self.widget(index)
            if isinstance(tab, QTabWidget) and tab.indexOf(slot) >= 0:
                tab.setCurrentWidget(slot)
            if tab and tab.isAncestorOf(slot):
                self.setCurrentIndex(index)
        return slot.fill()
