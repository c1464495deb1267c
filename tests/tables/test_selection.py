"""Which columns and rows become the examples."""

import pytest

from nnstudio.errors import InputError
from nnstudio.files.tables import TableOptions, load_dataset, parse_table, to_dataset


def load(text, **options):
    return to_dataset(parse_table(text, "t"), TableOptions(**options))


def rows(pattern, count=30):
    return "".join(pattern(n) + "\n" for n in range(count))


def inputs(dataset):
    return [feature.name for feature in dataset.schema.features]


def said(dataset):
    return " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "2", "-1"], ("-1", "2", "10")),
        (["1.0", "0.000e+00", "+1"], ("0", "1")),
        (["nee", "Ja", " ja", "ja", "NEE", "nee"], ("ja", "nee")),
        (["+", "-"], ("+", "-")),
        (["None", "some"], ("None", "some")),
        ([">50K", ">50K", ">50K.", "<=50K"], ("<=50K", ">50K")),
    ],
)
def test_class_names(labels, classes):
    dataset = load("x,y\n" + "".join(f"0.{n},{label}\n" for n, label in enumerate(labels)))
    assert dataset.schema.classes == classes


def test_twenty_whole_numbers_are_classes_and_more_are_amounts():
    assert load(rows(lambda n: f"0.{n},{n % 20}")).schema.task == "classify"
    assert load(rows(lambda n: f"0.{n},{n % 21}")).schema.task == "regress"
    assert load("1,0.5\n2,1\n").schema.task == "regress"
    assert load("1,5\n2,7\n", task="regress").y.tolist() == [[5], [7]]
    assert load("1,0.5\n2,1\n", task="classify").schema.classes == ("0.5", "1")


def test_columns_by_name_or_number():
    dataset = load("A,b c,d,e\n1,2,3,4\n5,6,7,8\n", target_column=("B_C", "1"), ignore=("E",))
    assert dataset.schema.targets == ("b c", "A")
    assert dataset.schema.columns == ("A", "b c", "d", "e")
    assert (dataset.x.tolist(), dataset.y.tolist()) == ([[3], [7]], [[2, 1], [6, 5]])
    assert "Left out e: as asked" in said(dataset)


def test_names_that_clash_stay_apart():
    dataset = load("a,A,b,b\n1,2,3,4\n5,6,7,8\n", target_column=("A",))
    assert inputs(dataset) == ["a", "b (column 3)", "b (column 4)"]


def test_only_a_gap_in_a_used_column_drops_a_row():
    text = "a,b,y\n1,?,0\n-,2,1\n3,4,0\n5,6,\n7,8,1\n"
    assert load(text).dropped_rows == 3
    assert "the first at line 2, column 2 (b)" in said(load(text))
    assert load(text, ignore=("b",)).x.tolist() == [[1], [3], [7]]


@pytest.mark.parametrize("heading", ["id", "Index", "", "Unnamed: 0", "PassengerId"])
def test_row_numbers_are_left_out(heading):
    dataset = load(f"{heading},a,y\n" + rows(lambda n: f"{n + 1},0.{n},{n // 15}"))
    assert inputs(dataset) == ["a"]
    assert "row numbers" in said(dataset)


def test_shuffled_and_unheaded_row_numbers_are_left_out():
    assert inputs(load("id,a,y\n" + rows(lambda n: f"{n * 7 % 31},0.{n},{n % 2}"))) == ["a"]
    assert inputs(load(rows(lambda n: f"{n},0.{n},{n % 2}"))) == ["column 2"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("0 0 0\n0 1 0\n1 0 0\n1 1 1\n", 2),
        ("0 1\n1 0\n", 1),
        ("0 0 0\n1 1 1\n", 2),
        (rows(lambda n: f"{n},{n * n}"), 1),
        (rows(lambda n: f"{n},{n + 1},{n + 2}"), 2),
        ("day,a,y\n" + rows(lambda n: f"{n},0.{n},{n % 2}"), 2),
        ("a,index,y\n" + rows(lambda n: f"{n % 3},1.{n},{n % 2}"), 2),
    ],
)
def test_real_inputs_are_not_row_numbers(text, count):
    assert len(inputs(load(text))) == count


def test_text_inputs_are_positions_and_names_are_left_out():
    dataset = load("who,size,y\n" + rows(lambda n: f"p{n},{['2', 'more', '10'][n % 3]},{n % 2}"))
    assert dataset.schema.features[0].categories == ("2", "10", "more")
    assert dataset.x[:3].tolist() == [[0], [2], [1]]
    assert "Left out who" in said(dataset)


def test_a_constant_column_is_kept_and_named():
    dataset = load("a,b,y\n1,5,0\n1,6,1\n")
    assert inputs(dataset) == ["a", "b"]
    assert "no help in learning: a." in said(dataset)


def test_a_class_of_one_row_is_pointed_out():
    assert "class 'yse'" in said(load(rows(lambda n: f"0.{n},{['no', 'yes'][n % 2]}") + "1,yse"))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,y\n1,0\n", {}, "only one row"),
        ("1\n2\n", {}, "needs a column of inputs"),
        ("1,a\n2,A\n", {}, "only one class"),
        ("1,0.5\n2,0.5\n", {}, "same in every row"),
        ("a,b,y\n1,2,\n3,4,\n", {}, "y, is empty"),
        ("1,?,0\n?,2,1\n3,4,1\n", {}, "fewer than two complete rows"),
        ("a,y\n1,0\n1e999,1\n", {}, r"line 3, column 1 \(a\): 'inf' is not a finite"),
        ("0 0 0\n0 l 1\n1 0 1\n1 1 0\n", {}, "line 2, column 2: 'l' is not a number"),
        ("O 0 0\n0 1 1\n1 0 1\n1 1 0\n", {}, "line 1, column 1: 'O' is not a number"),
        ("a,y\n1,0\ntwo,1\n", {}, "line 3, column 1 .*'two'"),
        ("1,0\n2,1\n3,yes\n4,0\n", {}, "line 3, column 2: 'yes'"),
        (rows(lambda n: f"{'low' if n % 3 == 2 else n + 0.5},{n % 2}"), {}, "line 3.*'low'"),
        ("1,a\n2,b\n3,a\n", {"task": "regress"}, "line 1, column 2: 'a' is not a number"),
        (rows(lambda n: f"0.{n},p{n}"), {}, "too many different values for classes"),
        ("a,y\n1,0\n2,1\n", {"ignore": ("z",)}, "no column 'z'. Give one of a, y"),
        ("1,0\n2,1\n", {"target_column": ("0",)}, "a number from 1 to 2"),
        ("1,0\n2,1\n", {"target_column": ("1",), "ignore": ("1",)}, "both"),
        ("1,0,0\n2,1,1\n", {"target_column": ("2", "3"), "task": "classify"}, "one target"),
    ],
)
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, **options)


def test_origin_loads_the_same_again(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("1,2,3\n4,5,6\n")
    dataset = load_dataset(path, TableOptions(ignore=("1",)))
    assert dataset.origin == {"data": str(path), "ignore": ("1",)}
