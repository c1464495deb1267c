"""An MLP as an ONNX graph that takes raw rows, and so includes the preprocessing.

Rows go in and come out as float32. In between the graph works in float64, as `infer` does.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from nnstudio import __version__
from nnstudio.data.dataset import Feature
from nnstudio.experiments.mlp.activations import NOTATION
from nnstudio.experiments.mlp.model import Model
from nnstudio.files.atomic import replacing
from nnstudio.files.tables.cells import number

OPSET, IR_VERSION = 13, 7
INPUT, OUTPUT = "rows", "outputs"

_ACTIVATIONS = {name: notation.onnx for name, notation in NOTATION.items()} | {"softmax": "Softmax"}
_EXTRAS = {  # the operator, and the columns that it takes
    "x2": ("Mul", [0, 0]),
    "y2": ("Mul", [1, 1]),
    "xy": ("Mul", [0, 1]),
    "sinx": ("Sin", [0]),
    "siny": ("Sin", [1]),
}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, name: str, values: Any, dtype: Any = np.float64) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Append a node, and return the name of its result."""
        name = f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def columns(self, x: str, indices: list[int]) -> str:
        chosen = self.constant(f"columns{len(self.nodes)}", indices, np.int64)
        return self.add("Gather", x, chosen, axis=1)

    def row_sums(self, x: str) -> str:
        return self.add("ReduceSum", x, self.constant(f"axis{len(self.nodes)}", [1], np.int64))


def category_codes(feature: Feature) -> list[float]:
    """The number that stands for each category in a row: itself, or else its position from 0."""
    values = [number(category) for category in feature.categories]
    with np.errstate(over="ignore"):
        rounded = np.array([value for value in values if value is not None], np.float32)
    if len(np.unique(rounded[np.isfinite(rounded)])) == len(values):
        return rounded.tolist()
    return list(range(len(values)))


def _inputs(graph: _Graph, model: Model, x: str) -> tuple[str, str]:
    """The network's inputs, and whether each row is complete and of known categories."""
    features, steps = model.schema.features, model.preprocessing
    faults = graph.row_sums(graph.add("Sub", x, x))  # NaN if a value is not finite, or else 0
    if texts := sum(bool(feature.categories) for feature in features):
        codes = [category_codes(feature) or [np.nan] for feature in features]  # NaN equals nothing
        flat = np.concatenate(codes)
        x = graph.columns(x, [index for index, own in enumerate(codes) for _ in own])
        matches = graph.add("Equal", x, graph.constant("category_codes", flat))
        one_hot = graph.add("Cast", matches, to=TensorProto.DOUBLE)
        x = graph.add("Where", graph.constant("is_number", np.isnan(flat), bool), x, one_hot)
        unknown = graph.add("Sub", graph.constant("text_features", texts), graph.row_sums(one_hot))
        faults = graph.add("Add", faults, unknown)
    if steps.extras:
        extras = [
            graph.add(operator, *(graph.columns(x, [column]) for column in columns))
            for operator, columns in (_EXTRAS[extra] for extra in steps.extras)
        ]
        x = graph.add("Concat", x, *extras, axis=1)
    if steps.inputs.mean:
        x = graph.add("Sub", x, graph.constant("input_mean", steps.inputs.mean))
        x = graph.add("Div", x, graph.constant("input_scale", steps.inputs.scale))
    return x, graph.add("Equal", faults, graph.constant("zero", 0))


def _network(graph: _Graph, model: Model, a: str) -> str:
    for layer, (w, b) in enumerate(zip(model.weights, model.biases, strict=True), start=1):
        weights, biases = graph.constant(f"weights{layer}", w), graph.constant(f"biases{layer}", b)
        z = graph.add("Gemm", a, weights, biases, transB=1)
        is_last = layer == len(model.weights)
        a = graph.add(_ACTIVATIONS[model.output if is_last else model.activation], z)
    if (targets := model.preprocessing.targets).mean:
        a = graph.add("Mul", a, graph.constant("target_scale", targets.scale))
        a = graph.add("Add", a, graph.constant("target_mean", targets.mean))
    return a


def describe(model: Model) -> dict[str, Any]:
    """What a caller of the graph needs to know. It is also the file's metadata."""
    schema = model.schema
    return {
        "features": [feature.name for feature in schema.features],
        "categories": {
            feature.name: dict(zip(feature.categories, category_codes(feature), strict=True))
            for feature in schema.features
            if feature.categories
        },
        "targets": list(schema.targets),
        "classes": list(schema.classes),
    }


def to_onnx(model: Model) -> ModelProto:
    graph = _Graph()
    inputs, usable = _inputs(graph, model, graph.add("Cast", INPUT, to=TensorProto.DOUBLE))
    outputs = _network(graph, model, inputs)
    outputs = graph.add("Where", usable, outputs, graph.constant("no_answer", np.nan))
    graph.nodes.append(helper.make_node("Cast", [outputs], [OUTPUT], to=TensorProto.FLOAT))
    takes, gives = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n", width])]
        for name, width in ((INPUT, len(model.schema.features)), (OUTPUT, model.sizes[-1]))
    )
    result = helper.make_model(
        helper.make_graph(graph.nodes, "mlp", takes, gives, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="nnstudio",
        producer_version=__version__,
    )
    helper.set_model_props(result, {key: json.dumps(item) for key, item in describe(model).items()})
    return result


def write_onnx(path: Path, model: Model) -> None:
    content = to_onnx(model).SerializeToString()
    with replacing(path) as file:
        file.write(content)
