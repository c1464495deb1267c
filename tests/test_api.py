"""The Python API, as a notebook uses it."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.files.json_files import strict


def test_importing_the_package_loads_nothing_heavy():
    script = (
        "import sys, nnstudio\n"
        "assert 'numpy' not in sys.modules\n"
        "[getattr(nnstudio, name) for name in nnstudio.API]\n"
        "assert not {'numba', 'PySide6', 'onnx', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "train" in dir(nn) and not hasattr(nn, "trian")


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["answer"].labels == ["setosa", "virginica"]
    assert all(f"`{name}" in page for name in nn.API)


@pytest.mark.parametrize("name", ["iris", "spiral", "surface"])
def test_it_gives_what_the_commands_give(nnstudio, tmp_path, name):
    file = tmp_path / "m.json"
    printed = nnstudio(
        "train", name, "--hidden", 5, "--epochs", 8, "--seed", 4, "--save-model", file
    )
    training = nn.train(name, hidden=5, epochs=8, seed=4)
    assert strict(training.report()).items() <= printed.items()
    assert training.model.to_dict() == nn.load_model(file).to_dict()
    row = training.experiment.data.x[0]
    inferred = nnstudio("infer", "--model", file, "--input", *row)
    answer = nn.predict(training.model, row)
    assert inferred == {"outputs": answer.outputs.tolist(), "labels": answer.labels}


def test_arrays_files_and_rows_agree(tmp_path):
    rows = [[["red", "blue"][i % 2], i / 3] for i in range(20)] + [["red", None]]
    y = ["small" if i < 10 else "big" for i in range(21)]
    lines = (f"{c},{'' if s is None else s},{t}\n" for (c, s), t in zip(rows, y, strict=True))
    (file := tmp_path / "t.csv").write_text("colour,size,y\n" + "".join(lines))
    made, read = nn.make_data(rows, y, ["colour", "size"]), nn.load_data(file, target_column=3)
    assert made.schema == read.schema and made.dropped_rows == 1
    np.testing.assert_array_equal(made.x, read.x)

    model = nn.train(made, epochs=200).model
    assert nn.predict(model, rows).labels == nn.predict(model, file).labels == [*y[:20], None]
    assert nn.predict(model, read).labels == y[:20]
    assert nn.predict(model, ["RED", 0]).labels == ["small"]


def test_infer_can_be_told_where_the_table_is(nnstudio, tmp_path):
    nn.save_model(nn.train("xor", epochs=1).model, model := tmp_path / "m.json")
    (table := tmp_path / "t.csv").write_text("7,8\n0,1\n1,1\n")
    infer = ["infer", "--model", model, "--data", table]
    assert nnstudio(*infer, "--header", "yes")["outputs"] == nnstudio(*infer)["outputs"][1:]


def test_it_trains_on_any_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(nn.train, "xor", epochs=3).result().report()["epochs"] == 3


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: nn.train("iris", learning_rate=1), "no setting called 'learning_rate'"),
        (lambda: nn.load_data("iris", noise=1), "only to the generated"),
        (lambda: nn.load_data("irs"), "neither a file nor"),
        (lambda: nn.make_data([[1, 2], [3, 4]], [0, 1, 0]), "2 rows, but y has 3"),
        (lambda: nn.make_data([[1, 2], [3]], [0, 1]), "differ in length"),
        (lambda: nn.make_data([[1, 2], [3, 4]], [0, 1], ["a"]), "1 names"),
        (lambda: nn.predict(nn.train("xor", epochs=0), [0, 1]), "needs an MLP"),
        (lambda: nn.predict(nn.train("xor", epochs=0).model, [0, 1, 1]), "2 inputs, not 3"),
        (lambda: nn.predict(nn.train("xor", epochs=0).model, nn.load_data("iris")), "other"),
    ],
)
def test_mistakes_are_explained(mistake, cause):
    with pytest.raises(nn.InputError, match=cause):
        mistake()
