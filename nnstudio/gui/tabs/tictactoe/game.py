"""The board: set up any position and see the network's verdict, or play against it."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from nnstudio.data import tictactoe as rules
from nnstudio.data.tictactoe import BOARDS, EMPTY, ONGOING, STATUS, TURN, O, X
from nnstudio.experiments.mlp.model import Model, choose
from nnstudio.experiments.tictactoe import analysis
from nnstudio.gui.views.board import BoardView
from nnstudio.gui.views.outputs import OutputsView
from nnstudio.gui.widgets import Card, Choice, button, label

THINKING_MS = 700  # long enough to read the values that the network chooses among
_ROLES = {"Set up": EMPTY, "Play as X": X, "Play as O": O}
_NAMES = {X: "X", O: "O"}


class Game(Card):
    changed = Signal()  # there is another position on the board

    def __init__(self) -> None:
        self.squares, self.outputs = BoardView(), OutputsView()
        self.verdict, self.status = label(), label(wrap=True)
        self.role = Choice("Role", "To play against the network, choose the minimax mode.")
        self.role.addItems(list(_ROLES))
        self.clear = button("Clear", "Empty the board, for a new game", lambda: self.put(0))
        super().__init__("Board", self._arrange(), self.role, self.clear)

        self.board = 0
        self._model: Model | None = None
        self._mode: rules.Mode = "multi"
        self._thinking = QTimer(self, singleShot=True, interval=THINKING_MS)
        self._thinking.timeout.connect(self._reply)
        self.squares.clicked.connect(self._click)
        self.role.activated.connect(lambda: self.put(0 if self._human else self.board))

    def _arrange(self) -> QWidget:
        body = QWidget()
        self.status.setFixedHeight(2 * body.fontMetrics().lineSpacing() + 2)
        self.status.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QGridLayout(body)
        layout.setContentsMargins(0, 4, 4, 0)
        layout.addWidget(self.squares, 0, 0, 4, 1)
        layout.addWidget(self.outputs, 1, 1)
        layout.addWidget(self.verdict, 2, 1)
        layout.addWidget(self.status, 4, 0, 1, 2)
        for row in (0, 3):
            layout.setRowStretch(row, 1)
        layout.setColumnStretch(0, 5)
        layout.setColumnStretch(1, 3)
        return body

    def show_model(self, model: Model, mode: rules.Mode) -> None:
        self._model, self._mode = model, mode
        items = self.role.model()
        assert isinstance(items, QStandardItemModel)
        for index in (1, 2):
            items.item(index).setEnabled(mode == "minimax")
        if mode != "minimax":
            self.role.setCurrentIndex(0)
        self._refresh()

    def study(self, board: int) -> None:
        """Leave any game, and look at this board."""
        self.role.setCurrentIndex(0)
        self.put(board)

    def put(self, board: int) -> None:
        self.board = int(board)
        self._thinking.start()
        self._refresh()
        self.changed.emit()

    @property
    def _human(self) -> int:
        """The user's mark, or EMPTY while they set up a position."""
        return _ROLES[self.role.currentText()]

    @property
    def _mover(self) -> int:
        """Whose turn it is, or EMPTY if there is no game to go on with."""
        live = rules.REACHABLE[self.board] and STATUS[self.board] == ONGOING
        return int(TURN[self.board]) if live else EMPTY

    def _click(self, square: int, backwards: bool) -> None:
        mark = int(BOARDS[self.board, square])
        if not self._human:
            self._mark(square, rules.MARKS[(mark + (-1 if backwards else 1)) % 3])
        elif self._mover == self._human and mark == EMPTY:
            self._mark(square, self._human)

    def _reply(self) -> None:
        if self._model and self._human and self._mover == -self._human:
            values = analysis.move_values(self._model, np.array([self.board]))
            self._mark(int(values.argmax()), self._mover)

    def _mark(self, square: int, mark: int) -> None:
        self.put(rules.with_mark(self.board, mark)[square])

    def _refresh(self) -> None:
        notes, favourite, boards = {}, None, np.array([self.board])
        if self._model and self._mode == "minimax" and self._mover:
            values = analysis.move_values(self._model, boards)[0]
            notes = {k: f"{v:+z.2f}" for k, v in enumerate(values.tolist()) if v > -np.inf}
            favourite = int(values.argmax())
        self.squares.show_board(self.board, notes, favourite)
        self.status.setText(self._describe())
        if self._model:
            outputs, classes = analysis.outputs(self._model, boards), rules.CLASSES[self._mode]
            self.outputs.show_outputs(self._model.unit_names()[1], outputs[0].tolist())
            said, true = classes[choose(outputs)[0]], classes[rules.LABELS[self._mode][self.board]]
            if rules.REACHABLE[self.board]:
                self.verdict.setText(f"Says: {said} {'✓' if said == true else '✗'}\nTrue: {true}")
            else:
                self.verdict.setText(f"Says: {said}\nUnreachable")

    def _describe(self) -> str:
        if rule := rules.why_unreachable(self.board):
            return f"⚠ No game reaches this board: {rule}. The network has seen none like it."
        if not self._mover:
            winner = int(rules.WINNER[self.board])
            if self._human and winner:
                return "You have won." if winner == self._human else "The network has won."
            return f"{_NAMES[winner]} has won." if winner else "The game is drawn."
        mover = _NAMES[self._mover]
        if self._mode != "minimax":
            return f"{mover} to move. Click a square for X, again for O, and again to empty it."
        turn = {self._human: "Your move", -self._human: "The network's move"}.get(self._mover)
        return (
            f"{turn or mover + ' to move'}. The network values each square for {mover},"
            " from −1 (loses) to +1 (wins)."
        )
