"""The tabs of the main window. A page is imported and built when it is first shown."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    tab: str
    title: str  # among the pages of its tab; empty for an only page
    command: str  # of its experiment
    where: str  # module in this package, and class


PAGES = [
    PageEntry("MLP / XOR", "", "train", "mlp.page:MlpPage"),
]
FIRST = "train"
