"""Built-in data, splits, scaling and planes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from nnstudio.data import builtin, plane
from nnstudio.data.dataset import Dataset, Feature, Schema
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.data.split import split


@pytest.mark.parametrize("name", builtin.TABLES)
def test_tables_equal_scikit_learns(name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    assert np.array_equal(builtin.load(name).x, x) and np.array_equal(builtin.load(name).labels, y)


def test_each_arm_of_the_spiral_makes_one_and_three_quarter_turns():
    data = builtin.load("spiral", builtin.ShapeSettings(size=4000, noise=0))
    for arm in (0, 1):
        points = data.x[data.labels == arm] @ [1, 1j]
        angles = np.unwrap(np.angle(points[np.argsort(np.abs(points))]))
        assert np.ptp(angles) / (2 * np.pi) == pytest.approx(1.75, abs=0.01)


@given(st.lists(st.integers(1, 60), min_size=2, max_size=6), st.floats(0, 0.99))
def test_a_split_is_stratified_and_leaves_every_class_something(counts, share):
    y = np.repeat(np.arange(len(counts)), counts)[:, None] * 1.0
    data = Dataset("", Schema.of_numbers(["x"], "y", "abcdef"), y, y)
    training, validation = split(data, share, np.random.default_rng(0))
    assert sorted([*training, *validation]) == list(range(len(y)))
    held = np.bincount(data.labels[validation], minlength=len(counts))
    assert np.all(held < counts) and np.all(np.abs(held - share * np.array(counts)) <= 1)


def test_a_split_of_a_sorted_file_depends_on_the_seed():
    one, other = (split(builtin.load("iris"), 0.2, np.random.default_rng(s))[1] for s in (0, 1))
    assert len(one) == len(other) == 30 and set(one) != set(other)


def test_scaling_sees_only_the_training_rows():
    wine, rows = builtin.load("wine"), np.arange(0, 178, 2)
    data = replace(
        wine, x=np.column_stack([wine.x[:, :11], wine.x[:, 11] + 1e9, np.full(178, 0.1)])
    )
    inputs = Preprocessing.standard(data, rows, ()).encode(data.schema, data.x, np.float64)
    expected = StandardScaler().fit(data.x[rows]).transform(data.x)
    np.testing.assert_allclose(inputs, expected, atol=1e-5)


def test_text_is_one_hot_coded_and_extras_follow_their_formulas():
    schema = Schema(features=(Feature(name="c", categories=("a", "b")),), targets=("y",))
    assert Preprocessing().encode(schema, np.array([[1.0]]), float).tolist() == [[0, 1]]
    steps = Preprocessing(extras=("x2", "y2", "xy", "sinx", "siny"))
    inputs = steps.encode(Schema.of_numbers(["u", "v"]), np.array([[2.0, 3.0]]), float)
    assert inputs.tolist() == [[2, 3, 4, 9, 6, np.sin(2), np.sin(3)]]


@pytest.mark.parametrize("name", builtin.TABLES)
def test_principal_components_match_scikit_learns(name):
    data = builtin.load(name)
    ours = plane.of_components(data, Preprocessing(), np.arange(len(data))).project(data.x)
    theirs = PCA(2).fit_transform(data.x)
    np.testing.assert_allclose(np.abs(ours), np.abs(theirs), atol=0.02 * theirs.std())
