"""The same table, saved or typed in many ways, reads the same."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.errors import InputError
from nnstudio.files.tables import delimited, limits, load_dataset, parse_table, read_table
from nnstudio.files.tables.cells import number

HEADER = "width,height,kind\n"
BODY = "0.5,1200,café\n1.5,-3,tea\n2.25,4,café\n3,5.5,tea\n"
CLEAN = HEADER + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
X = [[0.5, 1200], [1.5, -3], [2.25, 4], [3, 5.5]]

FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "uneven tabs": CLEAN.replace(",", "\t").replace("\t4", "\t\t4"),
    "bars": CLEAN.replace(",", " | "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "decimal commas between tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas between spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "European thousands": EUROPEAN.replace("1200", "1.200"),
    "typeset minus": CLEAN.replace("-", "−"),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators in the rows only": HEADER + BODY.replace("\n", ",\n"),
    "title": "Drinks, as measured in 2024\nby class 3\n\n" + CLEAN,
    "padded title": "Drinks,,\nYear:,2024,\n,,\n" + CLEAN,
    "title between spaces": "Three word title\n" + CLEAN.replace(",", " "),
    "units": HEADER + "(cm),(cm),\n" + BODY,
    "separator hint": "sep=;\n" + EUROPEAN,
    "comments": "# one\n% two\n" + CLEAN.replace("tea\n", "tea # hot\n#1,2,tea\n"),
    "header as a comment": "# " + CLEAN,
    "footnote": CLEAN + "\nSource: the canteen\n",
    "totals": CLEAN + "Total,1206.5,\n",
    "repeated header": CLEAN.replace("2.25", HEADER + "2.25"),
    "letter case": CLEAN.replace("-3,tea", "-3,tea ").replace("4,café", "4,CAFÉ"),
    "row names from R": HEADER + "".join(f'"{n}",{row}\n' for n, row in enumerate(BODY.split(), 1)),
    "pandas index": "," + HEADER + "".join(f"{n},{row}\n" for n, row in enumerate(BODY.split())),
    "remarks": HEADER.replace("\n", ",Notes\n")
    + BODY.replace("\n", ",\n").replace(",\n", ",ok\n", 1),
}


def check(dataset):
    assert dataset.x.tolist() == X
    assert [feature.name for feature in dataset.schema.features] == ["width", "height"]
    assert dataset.schema.classes == ("café", "tea")
    assert dataset.labels.tolist() == [0, 1, 0, 1]
    assert dataset.dropped_rows == 0


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_examples(form, tmp_path):
    path = tmp_path / "drinks.txt"
    path.write_bytes(FORMS[form].encode())
    check(load_dataset(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    path = tmp_path / "drinks.csv"
    path.write_bytes(CLEAN.encode(encoding))
    check(load_dataset(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_far_down_the_file(encoding, tmp_path):
    path = tmp_path / "late.csv"
    path.write_bytes(("1,tea\n" * 12_000 + "2,éé\n" * 12_000).encode(encoding))
    assert load_dataset(path).schema.classes == ("tea", "éé")


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("0 0 0\n0,1,0\n1, 0, 0\n1 1 1", (), 4),
        ("# AND truth table\n0 0 0\n0 1 0 # no\n", (), 2),
        ("AND gate\n0 0 0\n0 1 0\n1 0 0\n", (), 3),
        ("a b | y\n0 0 | 0\n0 1 | 1\n", ("a", "b", "y"), 2),
        ("0,1,yes\n1,0,yes\n0,0,no\n", (), 3),
        ("0,1,2\n1,1,0\n2,0,1\n", (), 3),
        ("0,1,2\n0.5,1.5,1\n2.5,0.1,0\n", ("0", "1", "2"), 2),
        ("0,1,target\n5,1,1\n2,1,0\n", ("0", "1", "target"), 2),
        ("country,2019,kind\n1,2,3\n4,5,6\n", ("country", "2019", "kind"), 2),
        ("#,a,b\n1,5,0\n2,7,1\n", ("#", "a", "b"), 2),
        ("#N/A,1,0\n2,3,1\n", (), 2),
        ("sky,play\nsun,yes\nrain,no\nsun,no\n", ("sky", "play"), 3),
        ("sun,yes\nrain,no\nsun,no\n", (), 3),
        ("?,?,a\n1,2,b\n3,4,a\n", (), 3),
        ('a,b\n1,"two\nlines"\n2,x\n', ("a", "b"), 2),
        ("x\n1\n2\n", ("x",), 2),
        ("a,b,y\n1,2,\n3,4,\n", ("a", "b", "y"), 2),
        ("0.5 1.5\n", (), 1),
        ("red,0.5\n", (), 1),
        ("colour,size\nred,0.5\n", ("colour", "size"), 1),
    ],
)
def test_no_row_is_mistaken_for_a_header_nor_a_header_for_a_row(text, header, rows):
    table = parse_table(text)
    assert (table.header, len(table)) == (header, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("# nothing\n\n", "no rows"),
        ("1,2,0\n\n3,4,5,1\n6,7,1\n", "line 3 has 4 cells, but the table has 3"),
        ("1,2\n3,4,1\n6,7,1\n", "line 1 has 2 cells"),
        ("1,2,0\n3,4,1\n6,7\n", "line 3 has 2 cells"),
        ("1,2,0\n3,4,1\nnote\n6,7,1\n", "line 3 has 1 cell,"),
        ('1,2,a\n3,4,b\n1,2,"a\n3,4,b\n5,6,a\n', "line 3: a quotation mark"),
        ('1,2,a\n3,4,b\n1,2,"a\n3,4,b\n5,6,a', "line 3: a quotation mark"),
        ("1,250\t0\n7\t1\n", "line 1: the comma in '1,250'"),
        ('{"weights": [1, 2]}', "not a table"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "not a table"),
        ("1,2\n\0\0\0", "not a table"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_table(text)


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1_2", None), ("1.2.3", None), ("12%", 0.12), ("$1,234.50", 1234.5), ("1 234,5", 1234.5)],
)
def test_numbers_as_people_write_them(cell, value):
    assert number(cell) == value


def test_what_was_skipped_is_said():
    notes = parse_table("Title\ntag,y\n#a,1\nb,0\nc,1\n").notes
    assert notes == ("Skipped as a title, a total or a remark: line 1.", "Skipped 1 comment line.")


def test_preview_and_line_numbers():
    table = parse_table("a,b\n\n1.50,x\n# gone\nNA,y\n3,z\n")
    assert table.preview(2) == [["1.5", "x"], ["", "y"]]
    assert table.lines.tolist() == [3, 5, 6]


def outcome(text):
    try:
        table = parse_table(text)
    except InputError as error:
        return str(error)
    return table.header, table.preview(len(table)), table.lines.tolist(), table.notes


ODD_CELLS = ["", "NA", "1_0", "1,5", "1.234", "1,234", "inf", " 7 ", '"8"', '"a\nb"', '"', "5%"]
ODD_CELLS += ["x.y", "x,y", "#", "// c", "Total", "1e3", "0x10", "\n", ' "q"', "'", "1d2"]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@given(
    odd=st.lists(st.tuples(st.integers(100, 129), st.integers(0, 2), st.sampled_from(ODD_CELLS))),
    half=st.sampled_from(["0.5", '"0,5"', "0,5", "1"]),
)
def test_the_fast_path_agrees_with_the_careful_one(separator, odd, half):
    rows = [["ab"[n % 2], str(n), half] for n in range(130)]
    for row, column, cell in odd[:3]:
        rows[row][column] = cell
    text = "".join(separator.join(row) + "\n" for row in rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nnstudio.files.tables.packing.BLOCK_ROWS", 3)
        fast = outcome(text)
        patch.setattr(delimited, "split_in_bulk", lambda *_: None)
        assert fast == outcome(text)


@given(st.text('01.,;\t "\n#-ab?', max_size=60))
def test_any_text_gives_a_table_or_a_message(text):
    assert outcome(text)


@pytest.fixture
def long_file(tmp_path):
    values = np.random.default_rng(0).normal(size=(3000, 5))
    np.savetxt(tmp_path / "long.dat", values)
    return tmp_path / "long.dat", values


def test_a_long_file_is_exact_and_reports_progress(long_file):
    path, values = long_file
    fractions = []
    dataset = load_dataset(path, progress=fractions.append)
    assert np.array_equal(np.hstack([dataset.x, dataset.y]), values)
    assert len(set(fractions)) > 4
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_progress_can_cancel(long_file):
    def cancel(fraction):
        if 0.5 < fraction < 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_table(long_file[0], cancel)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_LINE"])
def test_limits(limit, long_file, monkeypatch):
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(InputError, match=r"too large|longer than"):
        read_table(long_file[0])


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is not a file"):
        read_table(tmp_path)
