"""The controls that choose one setting of a sweep, and its values."""

from PySide6.QtWidgets import QLineEdit

from nnstudio.gui.page import Page
from nnstudio.gui.widgets import Choice, tip
from nnstudio.runs import axes
from nnstudio.runs.sweep import Values


class Axis:
    def __init__(self, page: Page, name: str, favourites: tuple[str, ...], optional: bool) -> None:
        self._page, self._favourites, self._optional = page, favourites, optional
        self.setting, self.values = Choice(name, "The setting to vary", 18), QLineEdit()
        self.values.setAccessibleName(f"{name} values")
        self.values.setToolTip(
            tip("Values with commas between them. 8x8 stands for two layers of eight units.")
        )
        self.setting.activated.connect(self._suggest)
        self._names: list[str | None] = []

    def offer(self) -> None:
        """The settings that the page leaves a choice in."""
        page, before = self._page, self.name
        names = [n for n in page.form.fields if n != "seed" and n not in page.fixed()]
        if self._names != (offered := [None] * self._optional + names):
            self._names, declared = list(offered), page.settings.declarations()
            self.setting.offer([declared[name].label if name else "nothing" for name in offered])
            wanted = next((n for n in (before, *self._favourites) if n in names), offered[0])
            self.setting.setCurrentIndex(offered.index(wanted))
            if wanted != before or not wanted:
                self._suggest()

    @property
    def name(self) -> str | None:
        return self._names[self.setting.currentIndex()] if self._names else None

    def _suggest(self) -> None:
        settings, name = self._page.settings, self.name
        self.values.setEnabled(bool(name))
        self.values.setText(
            axes.suggest_values(settings, settings.declarations()[name]) if name else ""
        )

    def show(self, name: str | None, values: Values) -> None:
        self.offer()
        if name in self._names:
            self.setting.setCurrentIndex(self._names.index(name))
            self.values.setEnabled(bool(name))
            self.values.setText(", ".join(map(axes.show, values)))

    def read(self) -> dict[str, Values]:
        if not (name := self.name):
            return {}
        declared = self._page.settings.declarations()[name]
        return {name: axes.read_values(self._page.settings, declared, self.values.text())}
