"""Tables as people type or paste them give the right rows, or a message that names the cause."""

import numpy as np
import pytest

from nnstudio.data.dataset import Schema
from nnstudio.errors import InputError
from nnstudio.files.tables import join_targets, match_inputs, parse_table, to_dataset

AND = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]]


def lines(row, count=30):
    return "".join(row(n) + "\n" for n in range(count))


ROWS = lines(lambda n: f"{n}.5,{2 * n},{n % 2}")


@pytest.mark.parametrize(
    "text",
    [
        "[0, 0, 0]\n[0, 1, 0]\n[1, 0, 0]\n[1, 1, 1]\n",
        "[[0, 0, 0],\n [0, 1, 0],\n [1, 0, 0],\n [1, 1, 1]]\n",
        "[[0. 0. 0.]\n [0. 1. 0.]\n [1. 0. 0.]\n [1. 1. 1.]]\n",
        "[0 0 0;\n 0 1 0;\n 1 0 0;\n 1 1 1];\n",
        "0 0 0;\n0 1 0;\n1 0 0;\n1 1 1;\n",
        "0,0 0\n0,1 0\n1,0 0\n1,1 1\n",
        "0,0\t0\n0,1\t0 # one\n1,0\t0\n1,1\t1\n",
    ],
)
def test_a_truth_table_from_a_program_or_a_blackboard(text):
    data = to_dataset(parse_table(text))
    assert [[*x, *y] for x, y in zip(data.x.tolist(), data.y.tolist(), strict=True)] == AND


@pytest.mark.parametrize("under", ["-,%,kg", "cm,kg,-", "m/s,°C,days", ":--,--:,:-:"])
def test_units_or_a_rule_are_not_taken_for_the_header(under):
    table = parse_table(f"speed,heat,age\n{under}\n{ROWS}")
    assert (table.header, len(table)) == (("speed", "heat", "age"), 30)


def test_short_names_are_still_a_header_under_a_title():
    assert parse_table(f"Pendulum,,\nm,l,g\n{ROWS}").header == ("m", "l", "g")


def test_dashes_in_the_first_row_are_gaps():
    data = to_dataset(parse_table("-,-,0\n" + ROWS))
    assert (len(data), data.dropped_rows) == (30, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,y\n" + ROWS, "line 1 names 2 columns, but the rows have 3"),
        ("a,b,y\n" + lines(lambda n: f"{n % 4},5,{n},1"), "decimal commas"),
        ("h,y\n" + lines(lambda n: f"{150 + n} cm,{n % 2}"), "'150 cm' is not a number"),
        (lines(lambda n: f"{n}.5D+00 {n % 3} {n % 2}"), "without units"),
        (lines(lambda n: f"({n}.25),{n % 2}"), "or brackets"),
        (lines(lambda n: f'"{n}.5,2,1"'), "around a whole row"),
        ("2019,2020,y\n" + ROWS, "--header yes"),
        (ROWS + "1,\0,1\n", "Line 31 has the control character"),
    ],
    ids=lambda text: repr(text[:12]),
)
def test_what_cannot_be_read_as_meant_is_refused_by_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        to_dataset(parse_table(text))


def test_a_title_with_a_comma_can_be_declared():
    assert len(parse_table("Results, second try\n" + ROWS, header="no")) == 30


def test_a_few_amounts_with_a_unit_are_categories():
    data = to_dataset(parse_table("size,y\n" + lines(lambda n: f"{2 + n % 3} doors,{n % 2}")))
    assert data.schema.features[0].categories == ("2 doors", "3 doors", "4 doors")


def test_a_header_alone_is_no_row_to_predict():
    with pytest.raises(InputError, match="no rows"):
        match_inputs(parse_table("a,b,y\n"), Schema.of_numbers(["a", "b"]))


@pytest.mark.parametrize("between", [",", "\n"])
def test_a_slip_among_the_targets_is_blamed_on_their_file(between):
    targets = between.join(["0.5", "1.5", "O.7", *["2.5"] * 27])
    with pytest.raises(InputError, match=r"^tau, .*'O.7' is not a number"):
        join_targets(parse_table(ROWS, "xi"), parse_table(targets, "tau"))


def test_targets_from_a_second_file_are_named_after_it():
    targets = parse_table(lines(lambda n: f"{n}.25"), "tau")
    notes = to_dataset(join_targets(parse_table(ROWS), targets)).notes
    assert notes[:2] == ("Took 30 rows with 3 inputs.", "Predicting tau, as a number.")


def test_a_table_of_words_alone_is_learned(nnstudio, tmp_path):
    rows = lines(lambda n: f"{'abc'[n % 3]},{'pq'[n % 2]},{'yes' if n % 6 else 'no'}")
    (tmp_path / "words.csv").write_text(rows)
    assert nnstudio("train", tmp_path / "words.csv")["train"]["accuracy"] == 1


def test_a_category_seen_only_beside_a_gap_does_not_cost_the_other_answers():
    table = parse_table("kind,size,y\np,1,0\nq,2,1\nrare,,0\np,3,1\n")
    x = match_inputs(table, to_dataset(table).schema)
    assert np.array_equal(x, [[0, 1], [1, 2], [np.nan, np.nan], [0, 3]], equal_nan=True)
