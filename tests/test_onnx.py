"""The exported graph, run by onnxruntime, against `infer`."""

import json
from typing import get_args

import numpy as np
import onnx
import onnxruntime
import pytest

from nnstudio import api
from nnstudio.data.preprocessing import Extra
from nnstudio.experiments.mlp.activations import Activation


@pytest.fixture
def compare(nnstudio, tmp_path):
    """Export a model, check it on rows of raw values, and return a function that runs the graph."""

    def check(model, rows):
        file, graph, table = (tmp_path / name for name in ("m.json", "m.onnx", "rows.csv"))
        api.save_model(model, file)
        nnstudio("export", file, "--onnx", graph)
        onnx.checker.check_model(graph, full_check=True)
        session = onnxruntime.InferenceSession(graph)
        about = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
        assert about["classes"] == list(model.schema.classes)

        def run(x):
            (outputs,) = session.run(None, {"rows": np.array(x, np.float32)})
            return outputs

        table.write_text("".join(",".join(map(str, r)) + "\n" for r in [about["features"], *rows]))
        expected = nnstudio("infer", "--model", file, "--data", table)["outputs"]
        codes = [about["categories"].get(name, {}) for name in about["features"]]
        outputs = run([[c.get(v, v) for c, v in zip(codes, row, strict=True)] for row in rows])
        assert outputs.dtype == np.float32 and np.ptp(outputs) > 0
        np.testing.assert_allclose(outputs, expected, rtol=2e-7, atol=1e-9)
        return run

    return check


def as_float32(x):
    return x.astype(np.float32).tolist()


@pytest.mark.parametrize("activation", get_args(Activation))
@pytest.mark.parametrize("task", ["two", "softmax", "sigmoids", "number", "numbers"])
def test_every_activation_and_task(compare, activation, task):
    random = np.random.default_rng(0)
    z = random.normal(size=(60, 3))
    x = z * (1e-3, 1, 50) + (0, 1e5, -20)  # float32 arithmetic would lose the second column
    y = {"two": z[:, 0] > 0, "number": 1e4 * z[:, 1], "numbers": z[:, :2] * (3, 500) + 9}
    data = api.make_data(x, y.get(task, z.argmax(axis=1)))
    loss = {"loss": "mse"} if task == "sigmoids" else {}
    model = api.train(data, hidden=[6, 5], activation=activation, epochs=5, **loss).model
    compare(model, as_float32(np.vstack([x, 40 * z])))


@pytest.mark.parametrize("extras", [*([extra] for extra in get_args(Extra)), get_args(Extra)[::-1]])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_extra_inputs(compare, extras, scale):
    data = api.load_data("spiral", size=40)
    model = api.train(data, hidden=[], extras=extras, scale=scale, epochs=3).model
    compare(model, as_float32(data.x))


def test_text_features_gaps_and_unknown_categories(compare):
    rows = [[["red", "green", "blue"][i % 3], i / 4, ["no", "yes"][i % 2]] for i in range(24)]
    data = api.make_data(rows, [i % 4 for i in range(24)], ["colour", "size", "ripe"])
    run = compare(api.train(data, epochs=5).model, rows)
    outputs = run([[0, 1, 1], [0, np.nan, 1], [np.nan, 1, 1], [3, 1, 1], [0, 1, 0.5]])
    assert np.isfinite(outputs[0]).all() and np.isnan(outputs[1:]).all()


def test_categories_that_are_numbers_stand_for_themselves(compare, tmp_path):
    rows = [[str(4 + 2 * (i % 3)), i / 4] for i in range(18)]
    head = "@relation cars\n@attribute cyl {4,6,8}\n@attribute w real\n@attribute y real\n@data\n"
    (file := tmp_path / "cars.arff").write_text(head + "".join(f"{c},{w},{w}\n" for c, w in rows))
    model = api.train(file, epochs=5).model
    assert model.schema.features[0].categories == ("4", "6", "8")
    run = compare(model, rows)
    np.testing.assert_allclose(run([[8, 1]]), api.predict(model, [8, 1]).outputs, rtol=1e-6)


def test_a_classic_model(compare):
    weights = {"weights": [[[1, -2], [3, 4]], [[5, -6]]], "biases": [[0.5, -1], [2]]}
    model = api.Model.from_dict({"layer_sizes": [2, 2, 1], "learning_rate": 0.5, **weights})
    run = compare(model, [[0, 0], [0, 1], [1, 0], [1, 1]])
    assert np.isnan(run([[0, np.nan]])).all()


def test_export_refuses_what_is_no_mlp_and_keeps_its_source(nnstudio, tmp_path):
    model, graph = tmp_path / "m.json", tmp_path / "m.onnx"
    nnstudio("perceptron", "and", "--train", "--save", model)
    assert "layer_sizes is missing" in nnstudio("export", model, "--onnx", graph, status=2)
    assert "would replace" in nnstudio("export", model, "--onnx", model, status=2)
    assert not graph.exists()
