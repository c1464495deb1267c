"""The tabs of the main window. A page is imported and built when it is first shown."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    tab: str
    title: str  # among the pages of its tab; empty for an only page
    command: str  # of its experiment
    where: str  # module in this package, and class


PAGES = [
    PageEntry("Perceptron", "Learn a line", "perceptron", "perceptron.line:LinePage"),
    PageEntry("Perceptron", "Many trials", "perceptron-trials", "perceptron.trials:TrialsPage"),
    PageEntry("Perceptron", "Capacity", "capacity", "perceptron.curves:CapacityPage"),
    PageEntry(
        "Perceptron", "Learn a rule", "generalization", "perceptron.curves:GeneralizationPage"
    ),
    PageEntry("MLP / XOR", "", "train", "mlp.page:MlpPage"),
    PageEntry("Tic-tac-toe", "", "tictactoe", "tictactoe.page:TicTacToePage"),
    PageEntry("Committee machine", "", "committee", "committee.page:CommitteePage"),
]
FIRST = "train"
