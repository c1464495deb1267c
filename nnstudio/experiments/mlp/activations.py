"""How each activation is named and written. `engine/activations.py` computes them."""

from typing import Literal, NamedTuple

Activation = Literal["sigmoid", "tanh", "relu", "linear"]


class Notation(NamedTuple):
    onnx: str  # the operator
    rule: str  # g in LaTeX, with $z for the weighted sum
    slope: str  # g′ in LaTeX, with $a for g(z)


NOTATION = {
    "sigmoid": Notation("Sigmoid", r"\frac{1}{1 + e^{-$z}}", r"$a \cdot (1 - $a)"),
    "tanh": Notation("Tanh", r"\tanh $z", "(1 - $a^2)"),
    "relu": Notation("Relu", r"\max(0, $z)", "[$a > 0]"),
    "linear": Notation("Identity", "$z", "1"),
}
