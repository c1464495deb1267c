"""Windows that look deeper into a page's run. Each is imported and built when first asked for."""

from typing import NamedTuple


class ToolEntry(NamedTuple):
    title: str  # with & before its letter in the menu
    shortcut: str
    where: str  # module in this package, and class
    needs_network: bool  # whether it works only on pages that train an MLP


TOOLS = {
    "compare": ToolEntry("&Compare runs", "Ctrl+K", "compare:CompareTool", False),
    "seeds": ToolEntry("100 s&eeds at once", "Ctrl+G", "seeds:SeedsTool", True),
    "sweep": ToolEntry("&Sweep", "Ctrl+Shift+G", "sweep:SweepTool", False),
    "worksheet": ToolEntry("&Backprop worksheet", "Ctrl+B", "worksheet:WorksheetTool", True),
    "inside": ToolEntry("&Inside the network", "Ctrl+I", "inside:InsideTool", True),
    "doctor": ToolEntry("&Doctor", "Ctrl+H", "doctor:DoctorTool", True),
}
