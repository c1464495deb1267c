"""A map of a positive quantity, with contour lines and a path across it."""

import numpy as np
import pyqtgraph as pg

from nnstudio.arrays import Floats
from nnstudio.data.plane import Extent
from nnstudio.gui import theme
from nnstudio.gui.views.boundary import BoundaryView

_PATH = theme.VERMILION
_CONTOURS = 7


class SurfaceView(BoundaryView):
    def __init__(self) -> None:
        super().__init__()
        self.path = pg.PlotCurveItem(pen=pg.mkPen(theme.shade(_PATH), width=2), antialias=True)
        self.axes.item.addItem(self.path, ignoreBounds=True)
        self.clear()

    def clear(self) -> None:
        self.legend.show_entries([])
        self.axes.hide()

    def show_surface(self, extent: Extent, values: Floats, path: Floats) -> None:
        """Colours follow the logarithm of the values."""
        logs = np.log10(np.clip(np.nan_to_num(values, nan=np.inf), 1e-9, 1e30))
        signed = 2 * (logs - logs.min()) / (np.ptp(logs) or 1) - 1
        levels = np.linspace(-1, 1, _CONTOURS + 2)[1:-1]
        self.axes.show()
        self.show_plane(extent, ("direction 1", "direction 2"))
        self.show_field(theme.signed_pixels(signed, 0.6), [signed - level for level in levels])
        self.path.setData(*path.T)
        ends = {"brush": [theme.paper(), theme.shade(_PATH)], "pen": self.path.opts["pen"]}
        self.points.setData(*path[[0, -1]].T, size=11, **ends)
        low, high = (f"loss {10**end:.2g}" for end in (logs.min(), logs.max()))
        self.legend.show_entries([(low, 0, "bars"), (high, 1, "bars"), ("training", _PATH, "line")])
