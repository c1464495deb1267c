"""Public data sets, as they are handed out."""

import numpy as np
import pytest

from nnstudio.files.tables import TableOptions, join_targets, load_dataset, read_table, to_dataset


@pytest.mark.parametrize(
    ("name", "options", "shape", "counts"),
    [
        ("iris.data", {}, (150, 4), [50, 50, 50]),
        ("wine.data", {"target_column": ("1",)}, (178, 13), [59, 71, 48]),
        ("sonar.csv", {}, (208, 60), [111, 97]),
        ("breast-cancer-wisconsin.data", {"ignore": ("1",)}, (683, 9), [444, 239]),
        ("winequality-red.csv", {}, (1599, 11), [10, 53, 681, 638, 199, 18]),
        ("penguins.csv", {"target_column": ("species",)}, (333, 7), [146, 68, 119]),
        ("ex2data2.txt", {}, (118, 2), [60, 58]),
        ("ex6data2.mat", {}, (863, 2), [383, 480]),
    ],
)
def test_classes(shared, name, options, shape, counts):
    dataset = load_dataset(shared / "tables" / name, TableOptions(**options))
    assert dataset.x.shape == shape
    assert np.bincount(dataset.labels).tolist() == counts


def test_two_targets_in_a_workbook(shared):
    options = TableOptions(target_column=("Y1", "Y2"))
    dataset = load_dataset(shared / "tables/ENB2012_data.xlsx", options)
    assert (dataset.x.shape, dataset.y.shape, dataset.dropped_rows) == ((768, 8), (768, 2), 0)


@pytest.mark.parametrize(
    ("name", "target"),
    [("wine.data", "column 1"), ("penguins.csv", "species"), ("ENB2012_data.xlsx", "Y1")],
)
def test_a_likelier_target_is_named(shared, name, target):
    notes = load_dataset(shared / "tables" / name).notes
    assert any(note.startswith(f"The target may be {target} ") for note in notes)


def test_examples_in_columns(shared):
    folder = shared / "course"
    matlab = load_dataset(folder / "data3.mat")
    text = to_dataset(join_targets(read_table(folder / "xi.csv"), read_table(folder / "tau.csv")))
    assert matlab.x.shape == (5000, 50)
    np.testing.assert_allclose(text.x, matlab.x, rtol=1e-4)
    np.testing.assert_allclose(text.y, matlab.y, rtol=1e-4)
