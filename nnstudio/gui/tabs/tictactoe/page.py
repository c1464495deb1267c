"""The tic-tac-toe tab: a board to try the network on, its mistakes, and what its units look for."""

from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from nnstudio.arrays import Floats, Ints
from nnstudio.data import tictactoe as rules
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.model import Model, output_count
from nnstudio.experiments.mlp.snapshot import Snapshot, thinned
from nnstudio.experiments.tictactoe import analysis
from nnstudio.experiments.tictactoe.experiment import TicTacToeExperiment, data_for
from nnstudio.experiments.tictactoe.settings import PRESET_HELP, PRESETS, preset_of
from nnstudio.files.json_files import load_model
from nnstudio.gui.deck import Deck
from nnstudio.gui.form import add_row, form_layout
from nnstudio.gui.tabs.mlp.base import BUDGET, NetworkPage
from nnstudio.gui.tabs.mlp.confusion import ConfusionCard
from nnstudio.gui.tabs.tictactoe.game import Game
from nnstudio.gui.views.board import GalleryView
from nnstudio.gui.views.heatmap import HeatmapView, Panel
from nnstudio.gui.widgets import Card, Choice, above, beside

MOST_UNITS = 128  # drawn of the first layer


def square_panel(title: str, values: Floats) -> Panel:
    return Panel(title, values.reshape(3, 3), rules.ROWS, rules.COLUMNS)


def affordable(model: Model, boards: Ints) -> Ints:
    """The boards or, for a network too large to run on every board, a sample of them."""
    runs = 4 * BUDGET // model.weight_count
    return boards if runs >= len(rules.BOARDS) else thinned(boards, max(1, runs // 19))


class TicTacToePage(NetworkPage):
    experiment_type = TicTacToeExperiment

    def __init__(self) -> None:
        super().__init__(rules.dataset("multi"), skip=["extras"])
        self.preset = Choice("Preset", PRESET_HELP)
        self.preset.addItems(list(PRESETS))
        self.preset.setPlaceholderText("Your own")
        self.preset.textActivated.connect(self._use_preset)
        self._base = "modern"  # the preset under the user's choices
        preset_row = QWidget()
        add_row(form_layout(preset_row), "Preset", self.preset)
        self.form.move_to_top("mode")

        self.game, self.confusion, self.gallery = Game(), ConfusionCard(), GalleryView()
        self.units, self.importance = HeatmapView(square_cells=True), HeatmapView(square_cells=True)
        self.mark = Choice("Input", "Whose weights to show, of each square's three inputs", 5)
        self.mark.addItems(["empty", "X", "O"])
        self.mark.setCurrentText("X")
        self.mark.hide()
        self.lines_first = QCheckBox("lines first")
        self.lines_first.setToolTip("Sort the units by how much their weights look like a line")
        self.lines_first.toggled.connect(lambda: self.redraw())
        self.units_card = Card("Hidden units", self.units, self.lines_first, self.mark)
        self.importance_card = Card("Importance", self.importance)
        self.gallery_card = Card("Misclassified", self.gallery)
        for signal in (self.game.changed, self.confusion.changed, self.mark.activated):
            signal.connect(lambda *_: self.redraw())
        self.confusion.changed.connect(lambda: self.gallery.scroll_bar.setValue(0))
        self.gallery.clicked.connect(self.game.study)

        curves = Deck(self.accuracy_card, self.loss_card)
        top = beside((self.game, 9), (self.units_card, 10), (self.importance_card, 5))
        bottom = beside((curves, 8), (self.confusion, 9), (self.gallery_card, 7))
        self.arrange(above((top, 6), (bottom, 5)), preset_row)

    def defaults(self) -> dict[str, Any]:
        return PRESETS[self._base]

    def _use_preset(self, name: str) -> None:
        """A preset replaces every choice but the seed and, unless it has its own, the mode."""
        self._base, self._held, self.choices = name, {}, {"seed": self.settings.seed}
        if "mode" not in self.defaults():
            self.choices["mode"] = self.settings.mode
        self.restart()

    def restart(self) -> None:
        super().restart()
        self.data = data_for(self.settings)

    def open_model(self, path: Path) -> None:
        """The model decides the mode, and how squares are coded."""
        model = load_model(path, Model.from_dict)
        for mode in rules.CLASSES:
            for one_hot in (False, True):
                schema = rules.schema(mode, one_hot)
                if model.suits(schema) and model.sizes[-1] == output_count(schema):
                    self.choose({"mode": mode, "one_hot": one_hot})
                    super().open_model(path)
                    return
        raise InputError(f"{path.name} is not a tic-tac-toe model.")

    def draw(self, snapshot: Any) -> None:
        super().draw(snapshot)
        self.preset.setCurrentIndex(self.preset.findText(preset_of(self.settings)))
        with np.errstate(all="ignore"):  # a diverging network overflows
            self.game.show_model(snapshot.model, snapshot.settings.mode)
            self._show_units(snapshot.model)

    def show_report(self, snapshot: Snapshot, report: dict[str, Any]) -> None:
        self.confusion.show_report(snapshot, report)
        self._show_boards(snapshot.model.schema.classes)
        with np.errstate(all="ignore"):
            self._show_importance(snapshot.model)

    def summarize(self, snapshot: Any) -> tuple[str, bool]:
        text, warning = super().summarize(snapshot)
        if snapshot.settings.mode == "minimax" and snapshot.stop != "diverged":
            boards = affordable(snapshot.model, analysis.UNFINISHED)
            with np.errstate(all="ignore"):
                share = analysis.optimal_share(snapshot.model, boards)
            which = "all" if boards is analysis.UNFINISHED else "a sample of"
            text += f" Its move is optimal in {share:.2%} of {which} {len(boards):,} unfinished"
            text += " positions."
        return text, warning

    def _show_boards(self, classes: tuple[str, ...]) -> None:
        title, _, rows, true, predicted = self.confusion.verdicts()
        self.gallery_card.heading.setText(title)
        self.gallery.show_boards(
            rules.POSITIONS[rows].tolist(),
            lambda k: (classes[true[k]], f"said {classes[predicted[k]]}"),
        )

    def _show_units(self, model: Model) -> None:
        weights, one_hot = model.weights[0], model.sizes[0] > 9
        self.mark.setVisible(one_hot)
        if one_hot:
            weights = weights[:, self.mark.currentIndex() :: 3]
        order = np.arange(len(weights))
        if self.lines_first.isChecked():
            order = np.argsort(-analysis.likeness_to_a_line(weights))
        title = "Hidden units" if len(model.weights) > 1 else "Output units"
        if len(order) > MOST_UNITS:
            title += f", {MOST_UNITS} of {len(order)}"
        self.units_card.heading.setText(title)
        panels = [square_panel(f"Unit {j + 1}", weights[j]) for j in order[:MOST_UNITS]]
        self.units.show_panels(panels)

    def _show_importance(self, model: Model) -> None:
        boards = affordable(model, rules.POSITIONS)
        title = "All boards" if boards is rules.POSITIONS else f"{len(boards):,} boards"
        shown = {title: boards, "This board": np.array([self.game.board])}
        self.importance.show_panels(
            [square_panel(name, analysis.importance(model, some)) for name, some in shown.items()]
        )
