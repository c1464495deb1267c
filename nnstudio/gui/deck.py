"""Several cards in one place, with small tabs where their headings would be."""

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from nnstudio.gui.widgets import Card, TabBar


class Deck(QStackedWidget):
    def __init__(self, *cards: Card) -> None:
        super().__init__()
        self.cards = cards
        self.bars = [self._add(card) for card in cards]

    def _add(self, card: Card) -> TabBar:
        bar = TabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        bar.setFont(card.heading.font())
        bar.setSizePolicy(card.heading.sizePolicy())
        for other in self.cards:
            bar.addTab(other.heading.text())
        bar.currentChanged.connect(lambda index: self.turn_to(self.cards[index]))
        layout = card.layout()
        assert layout
        layout.replaceWidget(card.heading, bar)
        card.heading.hide()

        holder = QWidget()  # so that showing a card does not put it over the one in front
        inside = QVBoxLayout(holder)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(card)
        self.addWidget(holder)
        return bar

    def turn_to(self, card: Card) -> None:
        index, had_focus = self.cards.index(card), any(bar.hasFocus() for bar in self.bars)
        self.setCurrentIndex(index)
        if had_focus:  # each card has a bar of its own
            self.bars[index].setFocus()
        for bar in self.bars:
            bar.setCurrentIndex(index)

    def offer(self, card: Card, available: bool) -> None:
        """Enable or disable a card's tab. A disabled card gives way to its neighbour."""
        index = self.cards.index(card)
        for bar in self.bars:
            if bar.isTabEnabled(index) != available:
                bar.setTabEnabled(index, available)
