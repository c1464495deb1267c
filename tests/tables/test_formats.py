"""Workbooks, array files and ARFF, written by other libraries."""

import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from nnstudio.errors import InputError
from nnstudio.files.tables import (
    join_targets,
    limits,
    load_dataset,
    parse_table,
    read_table,
    to_dataset,
)

X = np.array([[0.5, 1.234], [2, 3], [4, 5.5]])
Y = np.array([1, -1, 1])
SAVERS = {"npz": lambda path, arrays: np.savez_compressed(path, **arrays), "mat": savemat}


def check(dataset):
    assert dataset.x.tolist() == X.tolist()
    assert dataset.schema.classes == ("-1", "1")
    assert dataset.labels.tolist() == [1, 0, 1]


@pytest.mark.parametrize("suffix", SAVERS)
@pytest.mark.parametrize(
    "arrays",
    [
        {"y": Y, "X": X},
        {"xi": X.T, "tau": Y[None, :]},
        {"b": Y[:, None], "a": X.T, "n": np.array(3)},
        {"all": np.column_stack([X, Y])},
        {"X": X, "y": Y.astype(np.int8), "X_test": np.ones((9, 2))},
    ],
)
def test_arrays(suffix, arrays, tmp_path):
    SAVERS[suffix](tmp_path / f"t.{suffix}", arrays)
    check(load_dataset(tmp_path / f"t.{suffix}"))


def test_npy_and_a_matlab_structure(tmp_path):
    np.save(tmp_path / "t.npy", np.column_stack([X, Y]))
    check(load_dataset(tmp_path / "t.npy"))
    savemat(tmp_path / "t.mat", {"data": {"X": X, "y": Y}}, do_compression=True)
    check(load_dataset(tmp_path / "t.mat"))


def test_images_with_text_labels(tmp_path):
    np.savez(tmp_path / "t.npz", X=np.arange(12.0).reshape(3, 2, 2), y=["b", "a", "b"])
    dataset = load_dataset(tmp_path / "t.npz")
    assert dataset.x[1].tolist() == [4, 5, 6, 7]
    assert dataset.schema.classes == ("a", "b")


def test_a_matrix_of_targets_is_not_taken_for_inputs(tmp_path):
    np.savez(tmp_path / "t.npz", X=X, Y=2 * X)
    dataset = load_dataset(tmp_path / "t.npz")
    assert (dataset.x.tolist(), dataset.y.tolist()) == (X.tolist(), (2 * X).tolist())


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": X, "y": np.ones(5)}, "5 targets, but .* 3 rows and 2 columns"),
        ({"a": X, "b": Y, "c": Y}, "not clear which"),
        ({"X": X * 1j}, "complex"),
        ({"X": np.array([{}, {}])}, "could run code"),
    ],
)
def test_unusable_arrays(arrays, message, tmp_path):
    np.savez(tmp_path / "t.npz", **arrays)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "t.npz")


@pytest.mark.parametrize("inputs", ["0.5,1.234\n2,3\n4,5.5", "0.5,2,4\n1.234,3,5.5"])
@pytest.mark.parametrize("targets", ["1,-1,1", "1\n-1\n1", "tau\n1\n-1\n1"])
def test_two_files(inputs, targets):
    check(to_dataset(join_targets(parse_table(inputs), parse_table(targets))))


def test_square_inputs_lie_as_their_targets_do():
    square = parse_table("1,2\n3,4")
    assert to_dataset(join_targets(square, parse_table("0,1"))).x.tolist() == [[1, 3], [2, 4]]
    assert to_dataset(join_targets(square, parse_table("0\n1"))).x.tolist() == [[1, 2], [3, 4]]


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    rows = [[], ["Title"], ["a", "b", "y"], ["0,5", 1.234, 1], [], [2, 3, -1], [4, 5.5, "1"]]
    for row in rows:
        sheet.append([None, *row])
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_xlsx(workbook):
    check(load_dataset(workbook))
    table = read_table(workbook)
    assert (table.header, table.lines.tolist()) == (("a", "b", "y"), [4, 6, 7])
    assert "'Data'" in table.notes[0]


def test_ods(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in np.column_stack([X, Y])
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    check(load_dataset(tmp_path / "t.ods"))


def test_files_cut_short(workbook, tmp_path):
    np.save(tmp_path / "t.npy", X)
    for suffix, save in SAVERS.items():
        save(tmp_path / f"t.{suffix}", {"X": X, "y": Y})
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-20])
        with pytest.raises(InputError, match=path.name):
            read_table(path)


def test_small_files_that_unpack_past_the_limit(workbook, tmp_path, monkeypatch):
    zeros = {"X": np.zeros((1000, 10))}
    np.savez_compressed(tmp_path / "t.npz", **zeros)
    savemat(tmp_path / "t.mat", zeros, do_compression=True)
    for limit in ("MAX_BYTES", "MAX_SHEET_BYTES", "MAX_MAT_BYTES"):
        monkeypatch.setattr(limits, limit, 10_000)
    for path in tmp_path.iterdir():
        assert path.stat().st_size < 10_000
        with pytest.raises(InputError, match="too large"):
            read_table(path)


ARFF = """% The weather
@RELATION weather
@attribute 'wind speed' numeric
@attribute code {1, 5, 10}
@ATTRIBUTE play{'yes, do', no}
@data
1.5, 10, 'yes, do'
% a remark
?,1,no
2.5,5,no % another
"""


def test_arff():
    dataset = to_dataset(parse_table(ARFF))
    assert dataset.schema.columns == ("wind speed", "code", "play")
    assert dataset.schema.features[1].categories == ("5", "10")
    assert dataset.schema.classes == ("no", "yes, do")
    assert (dataset.x.tolist(), dataset.dropped_rows) == ([[1.5, 1], [2.5, 0]], 1)


@pytest.mark.parametrize(("row", "message"), [("1,5", "line 11 has 2"), ("{0 1}", "sparse")])
def test_bad_arff(row, message):
    with pytest.raises(InputError, match=message):
        parse_table(ARFF + row)
