"""Choosing a sheet, overriding the guess at the header, and formats that look like text tables."""

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import dump_svmlight_file

from nnstudio.errors import InputError
from nnstudio.files.tables import parse_table


@pytest.fixture
def book(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Blank"
    for title, rows in (("Large", 9), ("2", 4), ("Small", 3)):
        sheet = workbook.create_sheet(title)
        for k in range(rows):
            sheet.append([k * k + 0.5, k % 2])
    workbook.save(path := tmp_path / "book.xlsx")
    return path


@pytest.mark.parametrize(("sheet", "rows"), [("", 9), ("small", 3), ("4", 3), ("2", 4)])
def test_a_sheet_by_title_or_else_by_position(book, sheet, rows, nnstudio):
    assert nnstudio("inspect", book, "--sheet", sheet)["rows"] == rows


def test_options_that_cannot_apply_are_refused(book, tmp_path, nnstudio):
    assert "It has Blank, Large, 2, Small" in nnstudio("inspect", book, "--sheet", "x", status=2)
    assert "Sheet 'Blank'" in nnstudio("inspect", book, "--sheet", "Blank", status=2)
    np.save(path := tmp_path / "m.npy", np.eye(3))
    assert "only to workbooks" in nnstudio("inspect", path, "--sheet", "1", status=2)
    assert "--header applies" in nnstudio("inspect", path, "--header", "yes", status=2)


@pytest.mark.parametrize(
    ("text", "header", "names", "rows"),
    [
        ("450,550,1\n0.1,0.2,0\n0.3,0.4,1\n", "yes", ("450", "550", "1"), 2),
        ("A title\n450,550,1\n0.1,0.2,0\n0.3,0.4,1\n", "yes", ("450", "550", "1"), 2),
        ("a,b,y\n1,2,0\n3,4,1\n", "yes", ("a", "b", "y"), 2),
        ("red,big,x\nblue,small,y\nblue,small,z\n", "no", (), 3),
        ("0,1,2\n0.5,0.2,0\n0.3,0.4,1\n", "no", (), 3),
    ],
)
def test_the_user_has_the_last_word_on_the_header(text, header, names, rows):
    table = parse_table(text, header=header)
    assert (table.header, len(table)) == (names, rows)


def test_infer_reads_a_file_as_training_did(book, tmp_path, nnstudio):
    model, flags = tmp_path / "m.json", ("--sheet", "2", "--header", "yes")
    nnstudio("train", book, *flags, "--epochs", 1, "--save-model", model)
    assert len(nnstudio("infer", "--model", model, "--data", book, *flags)["labels"]) == 3


@pytest.mark.parametrize("x", [np.arange(1, 13).reshape(4, 3), np.diag([0.5, 0, -2e-9, 1])])
def test_libsvm_is_refused_by_name(x, tmp_path, nnstudio):
    dump_svmlight_file(x, [1, -1, 1, -1], str(path := tmp_path / "a1a"), comment="made here")
    assert "LIBSVM" in nnstudio("inspect", path, status=2)


def test_times_of_day_are_not_libsvm():
    assert len(parse_table("1 9:30 10:45\n0 12:05 13:00\n1 9:30 13:00\n").columns) == 3
    with pytest.raises(InputError, match="LIBSVM"):
        parse_table("1 9:30 10:4\n0 12:5 13:0\n")
