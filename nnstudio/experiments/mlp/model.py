"""A trained network with everything needed to use it on raw rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from nnstudio import engine
from nnstudio.arrays import Floats, Ints
from nnstudio.data.dataset import Schema
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.errors import InputError, validated
from nnstudio.experiments.mlp.activations import Activation

Output = Literal["sigmoid", "softmax", "linear"]
FORMAT_VERSION = 1


def output_count(schema: Schema) -> int:
    """Two classes share one output unit; otherwise there is one for each class or target."""
    return 1 if len(schema.classes) == 2 else len(schema.classes or schema.targets)


def choose(outputs: Floats) -> Ints:
    """The class that each row of outputs stands for."""
    return (outputs[:, 0] >= 0.5).astype(int) if outputs.shape[1] == 1 else outputs.argmax(axis=1)


class _ModelFile(BaseModel):
    """The four classic keys, then ours. The defaults describe a classic network."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    layer_sizes: list[PositiveInt] = Field(min_length=2)
    learning_rate: float = 0.5
    weights: list[list[list[float]]]
    biases: list[list[float]]
    version: int = FORMAT_VERSION
    activation: Activation = "sigmoid"
    output: Output = "sigmoid"
    data: Schema | None = None
    preprocessing: Preprocessing = Field(default_factory=Preprocessing)


@dataclass(frozen=True, eq=False)
class Model:
    weights: Sequence[Floats]  # weights[l][j, i] joins unit i of one layer to unit j of the next
    biases: Sequence[Floats]
    activation: Activation
    output: Output
    schema: Schema
    preprocessing: Preprocessing
    learning_rate: float

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.weights[0].shape[1], *map(len, self.biases))

    @property
    def weight_count(self) -> int:
        return sum(w.size for w in self.weights)

    def unit_names(self) -> tuple[list[str], list[str]]:
        """The names of the inputs and of the outputs. A lone output stands for the second class."""
        outputs = (self.schema.classes or self.schema.targets)[-self.sizes[-1] :]
        if self.schema.classes and all(len(name) < 3 for name in outputs):
            outputs = tuple(f"class {name}" for name in outputs)
        return self.preprocessing.input_names(self.schema), list(outputs)

    def suits(self, schema: Schema) -> bool:
        """Whether data with this schema means to the model what its training data did."""
        ours, theirs = ([f.categories for f in s.features] for s in (self.schema, schema))
        if self.schema == _classic_schema(list(self.sizes)):  # it has no names to compare
            return ours == theirs and len(schema.classes) == len(self.schema.classes)
        return (self.schema.features, self.schema.classes) == (schema.features, schema.classes)

    def network(self, dtype: Any) -> "engine.network.Network":
        return engine.network.build(self.weights, self.biases, self.activation, self.output, dtype)

    def respond(
        self, inputs: Floats, units: Sequence[tuple[int, int]] = (), rows: Ints | None = None
    ) -> Floats:
        """What (layer, unit) pairs do for preprocessed inputs: one column each, in the inputs'
        precision. Without `units`, the output layer."""
        net = self.network(inputs.dtype)
        units = units or [(len(self.weights), j) for j in range(self.sizes[-1])]
        rows = np.arange(len(inputs)) if rows is None else rows
        places = np.array([net.unit_at[layer] + j for layer, j in units])
        out = np.empty((len(places), len(rows)), inputs.dtype)
        engine.mlp.predict(net, engine.network.workspace(net), inputs, rows, places, out)
        return out.T

    def layer_outputs(self, inputs: Floats, layer: int) -> Floats:
        return self.respond(inputs, [(layer, j) for j in range(self.sizes[layer])])

    def outputs(self, x: Floats) -> Floats:
        """Outputs for raw rows, in float64 and in the targets' units; NaN for a row with a gap."""
        x = np.atleast_2d(np.asarray(x, dtype=float))
        if x.shape[1] != len(self.schema.features):
            raise InputError(
                f"The model takes {len(self.schema.features)} inputs, not {x.shape[1]}."
            )
        outputs = self.respond(self.preprocessing.encode(self.schema, x, np.float64))
        outputs[np.isnan(x).any(axis=1)] = np.nan
        return self.preprocessing.targets.undo(outputs)

    def to_dict(self) -> dict[str, Any]:
        return {
            "layer_sizes": list(self.sizes),
            "learning_rate": self.learning_rate,
            "weights": [w.tolist() for w in self.weights],
            "biases": [b.tolist() for b in self.biases],
            "version": FORMAT_VERSION,
            "activation": self.activation,
            "output": self.output,
            "data": self.schema.model_dump(mode="json"),
            "preprocessing": self.preprocessing.model_dump(mode="json"),
        }

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Read a classic model or one of ours. An error's message continues a sentence."""
        if isinstance(version := content.get("version"), int) and version > FORMAT_VERSION:
            raise InputError("it was saved by a newer nnstudio")
        file = validated(_ModelFile, content)
        _check_shapes(file)
        model = cls(
            [np.array(w) for w in file.weights],
            [np.array(b) for b in file.biases],
            file.activation,
            file.output,
            file.data or _classic_schema(file.layer_sizes),
            file.preprocessing,
            file.learning_rate,
        )
        _check_columns(model)
        return model


def _classic_schema(sizes: list[int]) -> Schema:
    classes = [str(k) for k in range(max(2, sizes[-1]))]
    return Schema.of_numbers([f"x{i + 1}" for i in range(sizes[0])], "y", classes)


def _check_shapes(file: _ModelFile) -> None:
    layers = len(file.layer_sizes) - 1
    if not len(file.weights) == len(file.biases) == layers:
        raise InputError(
            f"layer_sizes {file.layer_sizes} needs {layers} layers of weights and of biases,"
            f" not {len(file.weights)} and {len(file.biases)}"
        )
    for index, (inputs, units) in enumerate(pairwise(file.layer_sizes)):
        w, b = file.weights[index], file.biases[index]
        odd = [len(row) for row in w if len(row) != inputs]
        if len(w) != units or odd:
            raise InputError(
                f"the weights of layer {index + 1} should have shape {units}×{inputs}"
                f" ({units} rows of {inputs}), not {len(w)}×{odd[0] if odd else inputs}"
            )
        if len(b) != units:
            raise InputError(f"layer {index + 1} should have {units} biases, not {len(b)}")


def _check_columns(model: Model) -> None:
    schema, steps = model.schema, model.preprocessing
    if steps.extras and not schema.is_plane:
        raise InputError("it has extra inputs, but not two numeric features to make them from")
    if len(steps.input_names(schema)) != model.sizes[0]:
        raise InputError(f"its features do not add up to its {model.sizes[0]} inputs")
    if model.sizes[-1] not in (output_count(schema), len(schema.classes)):
        raise InputError(f"its classes or targets do not match its {model.sizes[-1]} outputs")
    for scaling, size in ((steps.inputs, model.sizes[0]), (steps.targets, model.sizes[-1])):
        if {len(scaling.mean), len(scaling.scale)} not in ({0}, {size}):
            raise InputError(f"its scaling should have {size} means and {size} scales")
