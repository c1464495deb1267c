"""The equations of backpropagation in LaTeX, with a worksheet's numbers put in.

Unit j of a layer takes weight i from the layer before; i past the last input means the bias.
Each function returns lines to be set one under another.
"""

from collections.abc import Iterable

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.experiments.mlp.activations import NOTATION
from nnstudio.experiments.mlp.worksheet import NUDGE, Worksheet

_MOST_TERMS = 4


def number(value: float, digits: int = 4) -> str:
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    mantissa = rf"\text{{−{mantissa[1:]}}}" if value < 0 else mantissa  # a sign, not an operator
    return rf"{mantissa} \times 10^{{{int(power)}}}" if power else mantissa


def _factor(value: float) -> str:
    text = number(value)
    return f"({text})" if value < 0 or "times" in text else text


def _sum(terms: Iterable[str], count: int) -> str:
    shown = [term for _, term in zip(range(_MOST_TERMS), terms, strict=False)]
    return " + ".join([*shown[:-1], r"\cdots"] if count > _MOST_TERMS else shown)


def _products(left: Floats, right: Floats) -> str:
    pairs = zip(left, right, strict=True)
    return _sum((rf"{_factor(a)} \cdot {_factor(b)}" for a, b in pairs), len(left))


def _symbol(letter: str, layer: int, *indices: int | str) -> str:
    below = ",".join(index if isinstance(index, str) else str(index + 1) for index in indices)
    return f"{letter}_{{{below}}}^{{({layer})}}"


def _parameter(sheet: Worksheet, layer: int, j: int, i: int) -> str:
    is_bias = i == len(sheet.a[layer - 1])
    return _symbol("b", layer, j) if is_bias else _symbol("w", layer, j, i)


def forward(sheet: Worksheet, layer: int, j: int) -> list[str]:
    z, a, w = _symbol("z", layer, j), _symbol("a", layer, j), sheet.w[layer][j]
    value, kind = sheet.z[layer][j], sheet.activation(layer)
    if kind == "softmax":
        total = _sum((f"e^{{{number(v)}}}" for v in sheet.z[layer]), len(sheet.z[layer]))
        rule = (
            rf"\frac{{e^{{z_j}}}}{{\sum_k e^{{z_k}}}} = \frac{{e^{{{number(value)}}}}}{{{total}}}"
        )
    else:
        rule = NOTATION[kind].rule
        filled = rule.replace("$z)", f"{number(value)})").replace("$z", _factor(value))
        rule = f"{rule.replace('$z', 'z')} = {filled}"
    inputs = rf"{_symbol('w', layer, j, 'i')} \, {_symbol('a', layer - 1, 'i')}"
    return [
        rf"{z} = \sum_i {inputs} + {_symbol('b', layer, j)}",
        f"= {_products(w[:-1], sheet.a[layer - 1])} + {_factor(w[-1])} = {number(value)}",
        f"{a} = {rule} = {number(sheet.a[layer][j])}",
    ]


def loss(sheet: Worksheet) -> list[str]:
    a, y, result = sheet.a[-1], sheet.y, number(sheet.loss)
    if sheet.loss_name == "mse":
        terms = (f"({number(p)} - {_factor(t)})^2" for p, t in zip(a, y, strict=True))
        return [
            r"L = \frac{1}{2} \sum_j (a_j - y_j)^2",
            rf"= \frac{{1}}{{2}} [{_sum(terms, len(a))}] = {result}",
        ]
    if len(a) == 1:
        given = number(a[0]) if y[0] else f"1 - {number(a[0])}"
        return [r"L = -y \ln a - (1 - y) \ln(1 - a)", rf"= -\ln({given}) = {result}"]
    return [r"L = -\sum_j y_j \ln a_j", rf"= -\ln({number(a[np.argmax(y)])}) = {result}"]


def delta(sheet: Worksheet, layer: int, j: int) -> list[str]:
    name, a, result = _symbol(r"\delta", layer, j), sheet.a[layer][j], number(sheet.delta[layer][j])
    if layer < sheet.depth:
        after = _symbol("w", layer + 1, "k", j) + r" \, " + _symbol(r"\delta", layer + 1, "k")
        rule = rf"(\sum_k {after})"
        numbers = f"[{_products(sheet.w[layer + 1][:, j], sheet.delta[layer + 1])}]"
    else:
        rule, numbers = "(a - y)", f"({number(a)} - {_factor(sheet.y[j])})"
        if sheet.loss_name != "mse":  # the logarithm cancels the slope
            return [f"{name} = {rule}", f"= {numbers} = {result}"]
    slope_rule, slope = (
        NOTATION[sheet.activation(layer)].slope.replace("$a", term) for term in ("a", _factor(a))
    )
    return [rf"{name} = {rule} \cdot {slope_rule}", rf"= {numbers} \cdot {slope} = {result}"]


def gradient(sheet: Worksheet, layer: int, j: int, i: int) -> list[str]:
    start = rf"\frac{{\partial L}}{{\partial {_parameter(sheet, layer, j, i)}}} = "
    start += _symbol(r"\delta", layer, j)
    result, before = number(sheet.gradient[layer][j, i]), sheet.a[layer - 1]
    if i == len(before):
        return [f"{start} = {result}"]
    numbers = rf"{_factor(sheet.delta[layer][j])} \cdot {_factor(before[i])}"
    return [rf"{start} \, {_symbol('a', layer - 1, i)} = {numbers} = {result}"]


def update(sheet: Worksheet, layer: int, j: int, i: int) -> list[str]:
    w = _parameter(sheet, layer, j, i)
    old, slope, new = (m[layer][j, i] for m in (sheet.w, sheet.gradient, sheet.updated))
    return [
        rf"{w} \leftarrow {w} - \eta \frac{{\partial L}}{{\partial {w}}}",
        rf"= {number(old, 6)} - {_factor(sheet.rate)} \cdot {_factor(slope)} = {number(new, 6)}",
    ]


def check(sheet: Worksheet, layer: int, j: int, i: int) -> list[str]:
    """The gradient found without calculus, beside the one that backpropagation gave."""
    above, below = sheet.nudged_losses(layer, j, i)
    w = _parameter(sheet, layer, j, i)
    rule = rf"\frac{{L({w} + h) - L({w} - h)}}{{2h}}"
    numbers = rf"\frac{{{number(above, 10)} - {number(below, 10)}}}{{{number(2 * NUDGE)}}}"
    estimate, exact = (above - below) / (2 * NUDGE), sheet.gradient[layer][j, i]
    return [
        f"{rule} = {numbers} = {number(estimate, 6)}",
        rf"\text{{backpropagation:}} \quad \partial L / \partial {w} = {number(exact, 6)}",
    ]
