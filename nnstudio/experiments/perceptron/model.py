"""A perceptron's weights, with everything needed to use them on raw rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from nnstudio import engine
from nnstudio.arrays import Floats
from nnstudio.data.dataset import Schema
from nnstudio.data.preprocessing import Preprocessing
from nnstudio.errors import InputError, validated
from nnstudio.experiments.perceptron.settings import Activation

Weight = Annotated[float, Field(ge=-1e150, le=1e150)]  # so that no weighted sum overflows


def input_names(schema: Schema) -> list[str]:
    return Preprocessing().input_names(schema)


def inputs_of(schema: Schema, x: Floats, clamped: bool) -> Floats:
    """Raw rows as ξ: one input for each category of a text, and perhaps a last one that is 1."""
    coded = Preprocessing().expand(schema, x)
    xi = np.ones((len(x), coded.shape[1] + clamped))
    xi[:, : coded.shape[1]] = coded
    return xi


def weighted_sums(w: Floats, xi: Floats) -> Floats:
    z = np.empty(len(xi))
    engine.perceptron.weighted_sums(w, xi, z)
    return z


def classic_schema(inputs: int) -> Schema:
    return Schema.of_numbers([f"x{i + 1}" for i in range(inputs)], "y", ("0", "1"))


class _ModelFile(BaseModel):
    """The four classic keys, then ours."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    weights: list[Weight] = Field(min_length=1)
    bias: Weight
    learning_rate: float = Field(0.1, gt=0, le=1e6)
    activation: Activation = "heaviside"
    data: Schema | None = None


@dataclass(frozen=True, eq=False)
class Perceptron:
    weights: Floats
    bias: float
    learning_rate: float
    activation: Activation
    schema: Schema

    def sums(self, x: Floats) -> Floats:
        """z = w·x + b for raw rows; NaN for a row with a gap. z ≥ 0 means the second class."""
        z = weighted_sums(np.append(self.weights, self.bias), inputs_of(self.schema, x, True))
        z[np.isnan(x).any(axis=1)] = np.nan
        return z

    def output(self, z: Floats) -> Floats:
        return np.tanh(z) if self.activation == "tanh" else np.heaviside(z, 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "weights": self.weights.tolist(),
            "bias": self.bias,
            "learning_rate": self.learning_rate,
            "activation": self.activation,
            "data": self.schema.model_dump(mode="json"),
        }

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Read a classic file or one of ours. An error's message continues a sentence."""
        if "layer_sizes" in content:
            raise InputError("it holds an MLP, not a perceptron")
        file = validated(_ModelFile, content)
        schema = file.data or classic_schema(len(file.weights))
        if len(input_names(schema)) != len(file.weights):
            raise InputError(f"its features do not add up to its {len(file.weights)} weights")
        if len(schema.classes) != 2:
            raise InputError(f"it should have two classes, not {len(schema.classes)}")
        return cls(np.array(file.weights), file.bias, file.learning_rate, file.activation, schema)

    def weights_for(self, schema: Schema) -> Floats:
        """The weights in the order of another table's inputs, which may be shuffled."""
        ours, theirs = input_names(self.schema), input_names(schema)
        if len(ours) != len(theirs):
            raise InputError(f"The model has {len(ours)} inputs, and the data has {len(theirs)}.")
        place = {name: index for index, name in enumerate(ours)}
        if len(place) == len(ours) and place.keys() == set(theirs):
            return self.weights[[place[name] for name in theirs]]
        return self.weights
