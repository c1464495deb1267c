"""New rows for a saved model."""

import numpy as np
import pytest

from nnstudio.data.dataset import Schema
from nnstudio.errors import InputError
from nnstudio.files.tables import TableOptions, match_inputs, parse_inputs, parse_table, to_dataset

BODY = "a,7,red,1.5\nb,8,blue,2.5\na,9,red,3.5\n"
OPTIONS = TableOptions(target_column=("1",), ignore=("2",))
CLASSIC = Schema.of_numbers(["x1", "x2"])


def trained_on(text, options=OPTIONS):
    return to_dataset(parse_table(text), options).schema


NAMED = trained_on("kind,batch,colour,size\n" + BODY)
UNNAMED = trained_on(BODY)


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (NAMED, "Size,extra,COLOUR\n4,x,Red\n5,y,blue\n"),
        (NAMED, "red,4\nblue,5\n"),
        (NAMED, "a,1,red,4\n?,1,blue,5\n"),
        (UNNAMED, "1,red,4\n1,blue,5\n"),
        (UNNAMED, "colour,size\nred,4\nblue,5\n"),
        (CLASSIC, "1 4\n0 5\n"),
        (CLASSIC, "1 4 1\n0 5 0\n"),
        (CLASSIC, "a,b,out\n1,4,1\n0,5,0\n"),
        (CLASSIC, "x0,x1\n1,4\n0,5\n"),
        (CLASSIC, "x2,x1\n4,1\n5,0\n"),
        (CLASSIC, "id,a,b\n1,1,4\n2,0,5\n"),
    ],
)
def test_accepted_layouts(schema, text):
    assert match_inputs(parse_table(text), schema).tolist() == [[1, 4], [0, 5]]


def test_an_incomplete_row_keeps_its_place():
    x = match_inputs(parse_table("colour,size\nred,?\n,5\nblue,6\nred,\n"), NAMED)
    np.testing.assert_array_equal(x, [[1, np.nan], [np.nan, 5], [0, 6], [1, np.nan]])


def test_a_first_row_of_known_words_is_no_header():
    schema = trained_on("red,big,a\nblue,small,b\nred,small,a\n", None)
    assert match_inputs(parse_table("red,big\nblue,small\n"), schema).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("schema", "text", "message"),
    [
        (NAMED, "colour,weight\nred,4\n", "no column 'size'"),
        (NAMED, "colour,size\nred,4\ngreen,5\n", "line 3, column 1 .*'green'.*blue, red"),
        (NAMED, "colour,size\nred,4\nred,big\n", "line 3, column 2 .*'big' is not a number"),
        (CLASSIC, "1 2 3 4\n", "needs 2 inputs .* has 4 columns"),
        (CLASSIC, "x1,y\n1,0\n", "no column 'x2'"),
    ],
)
def test_refusals_name_the_cause(schema, text, message):
    with pytest.raises(InputError, match=message):
        match_inputs(parse_table(text), schema)


@pytest.mark.parametrize(
    "values", [["RED", "4.5"], ["red", "4,5"], ["red,4.5"], ["red,", "4.5"], ["red;4,5"]]
)
def test_a_typed_row(values):
    assert parse_inputs(values, NAMED).tolist() == [[1, 4.5]]


@pytest.mark.parametrize(
    ("values", "message"),
    [(["red"], "needs 2 inputs"), (["pink", "1"], "'pink'"), (["red", "nan"], "Input 2 .*finite")],
)
def test_a_wrong_typed_row(values, message):
    with pytest.raises(InputError, match=message):
        parse_inputs(values, NAMED)
