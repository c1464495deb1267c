"""Figures that can be read on paper."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from nnstudio.files.figures import compose
from nnstudio.plots import Plot, Series


def drawn(plot):
    figure = compose([plot], "Title")
    FigureCanvasAgg(figure).draw()
    return figure, figure.axes[0]


def ticks(axis):
    low, high = axis.get_view_interval()
    return [tick for tick in axis.get_majorticklocs() if low <= tick <= high]


@pytest.mark.parametrize("ends", [(0.08, 0.6), (0.088, 0.095), (0.002, 0.6), (1e-20, 1)])
def test_a_logarithmic_axis_has_numbers_to_read(ends):
    _, axes = drawn(Plot("epoch", "E", (Series("", np.arange(2), np.array(ends)),), log_y=True))
    assert 2 <= len(ticks(axes.yaxis)) <= 12


def test_counts_have_whole_ticks_and_fractions_keep_theirs():
    counts = np.array([1, 2])
    _, axes = drawn(Plot("phases", "trials", (Series("", counts, counts, style="bars"),)))
    assert ticks(axes.xaxis) == [1, 2] and ticks(axes.yaxis) == [0, 1, 2]
    _, axes = drawn(Plot("α", "share", (Series("", counts / 2, counts - 1),)))
    assert len(ticks(axes.xaxis)) > 2 and len(ticks(axes.yaxis)) > 2


@pytest.mark.parametrize(("count", "name"), [(2, "E"), (6, "η = 0.00"), (20, "a_long_name" * 3)])
def test_a_legend_hides_nothing_and_leaves_the_plot_its_size(count, name):
    x = np.arange(5)
    figure, axes = drawn(Plot("x", "y", tuple(Series(f"{name}{k}", x, x) for k in range(count))))
    legend = axes.get_legend().get_window_extent()
    assert legend.y0 >= axes.bbox.y1 - 1 and legend.x1 <= figure.bbox.x1
    assert axes.bbox.height > 2.8 * figure.dpi and axes.bbox.width > 4.5 * figure.dpi
