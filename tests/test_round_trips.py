"""Whatever is written in a format that nnstudio reads comes back the same, or is refused."""

import csv
import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from saved_examples import SETTINGS, begin, fingerprint

from nnstudio import api
from nnstudio.errors import InputError
from nnstudio.experiments.perceptron.model import Perceptron, classic_schema
from nnstudio.files import archives, json_files, saved_sweeps
from nnstudio.files.csv_out import write_curves
from nnstudio.files.tables import parse_table, read_table
from nnstudio.runs.sweep import Result, Sweep, Tally

NUMBERS = st.floats(-1e100, 1e100)
WORDS = st.text("abcé字 ,;\"'", max_size=5).map(lambda middle: " ".join(f"k{middle}z".split()))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda part: st.lists(part, max_size=3) | st.dictionaries(st.text(max_size=3), part),
    max_leaves=4,
)


def matrices(columns, elements=NUMBERS):
    return arrays(float, st.tuples(st.integers(2, 8), columns), elements=elements)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("round_trips") / "file"


@given(
    x=matrices(st.integers(1, 4)),
    words=st.lists(WORDS, min_size=1, max_size=3),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "|."]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_a_table_in_any_dialect(x, words, dialect, quoting, ending):
    separator, point = dialect
    header = [*(f"x{n}" for n in range(x.shape[1])), "kind"]
    labels = [words[n % len(words)] for n in range(len(x))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerow(header)
    for row, label in zip(x.tolist(), labels, strict=True):
        writer.writerow([*(repr(value).replace(".", point) for value in row), label])
    table = parse_table(text.getvalue())
    assert list(table.header) == header
    assert np.array_equal([column.numbers for column in table.columns[:-1]], x.T)
    assert [row[-1] for row in table.preview()] == labels


@given(rows=matrices(st.just(3)))
def test_a_curve(path, rows):
    write_curves(path, ["epoch", "loss", "accuracy"], rows)
    read = [column.numbers for column in read_table(path).columns]
    np.testing.assert_allclose(read, rows.T, rtol=1e-9, atol=1e-300)


@given(
    hidden=st.lists(st.integers(1, 4), max_size=2),
    activation=st.sampled_from(["sigmoid", "tanh", "relu", "linear"]),
    words=st.lists(WORDS, min_size=2, max_size=3, unique=True),
    texts=st.lists(st.booleans(), min_size=1, max_size=2),
    task=st.sampled_from(["classify", "regress"]),
)
def test_an_mlp(path, hidden, activation, words, texts, task):
    rows = [[words[n % len(words)] if is_text else n / 7 for is_text in texts] for n in range(12)]
    data = api.make_data(rows, np.arange(12) % 3, task=task)
    model = api.train(data, hidden=hidden, activation=activation, epochs=2).model
    api.save_model(model, path)
    before, after = (api.predict(one, rows) for one in (model, api.load_model(path)))
    assert before.labels == after.labels and np.array_equal(before.outputs, after.outputs)


@given(weights=arrays(float, st.integers(1, 5), elements=NUMBERS), bias=NUMBERS)
def test_a_perceptron(path, weights, bias):
    model = Perceptron(weights, bias, 0.1, "tanh", classic_schema(len(weights)))
    json_files.save_model(path, model.to_dict())
    assert json_files.load_model(path, Perceptron.from_dict).to_dict() == model.to_dict()


@pytest.mark.parametrize("command", ["train", "perceptron"])
@given(draws=st.data(), junk=JSON)
def test_a_model_with_any_value_replaced_works_or_is_refused(path, command, draws, junk):
    model = begin(command).experiment.model()
    part = content = model.to_dict()
    while True:
        key = draws.draw(
            st.sampled_from(list(part if isinstance(part, dict) else range(len(part))))
        )
        if not (isinstance(part[key], dict | list) and part[key] and draws.draw(st.booleans())):
            break
        part = part[key]
    part[key] = junk
    path.write_text(json.dumps(content))
    with suppress(InputError):
        loaded = json_files.load_model(path, type(model).from_dict)
        answer = loaded.outputs if command == "train" else loaded.sums
        assert len(answer(np.zeros((3, 2)))) == 3


@given(command=st.sampled_from(list(SETTINGS)), ticks=st.integers(0, 12))
def test_a_run_saved_at_any_tick(path, command, ticks):
    run = begin(command)
    for _ in range(ticks):
        run.advance(one_tick=True)
    api.Training(run).save(path)
    reopened = api.load_run(path).run
    for one in (run, reopened):
        one.finish()
    assert fingerprint(reopened) == fingerprint(run)


@given(scores=st.lists(st.none() | NUMBERS | st.integers(0, 99), min_size=4, max_size=4), why=WORDS)
def test_a_sweep_with_any_of_its_runs_done(path, scores, why):
    base = begin("train").experiment
    tally = Tally(Sweep(type(base), base.settings, base.data, {"hidden": ((), (2, 3))}, 2))
    for case, score in zip(tally.sweep.cases(), scores, strict=True):
        if score is not None:
            tally.add(Result(case, "epochs", {"loss": score}, why))
    saved_sweeps.write_sweep(path, tally, "loss")
    reopened, score = saved_sweeps.sweep_in(archives.read_archive(path))
    assert (repr(reopened.rows()), score) == (repr(tally.rows()), "loss")
