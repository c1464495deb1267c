"""The last update of a perceptron, written out as one would on paper."""

import math

from nnstudio.experiments.perceptron.line_snapshot import LineSnapshot, Update

MOST_WEIGHTS = 2  # to write out one by one


def _number(value: float) -> str:
    return f"{value + 0:.4g}".replace("-", "−")


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def explain(snapshot: LineSnapshot) -> list[str]:
    if not (update := snapshot.update):
        return []
    model, rule = snapshot.model, snapshot.settings.rule
    shown, bias = min(len(model.weights), MOST_WEIGHTS), snapshot.settings.bias
    more = ["…"] * (len(model.weights) > shown)
    before, z = update.before, update.weighted_sum
    terms = [f"{_factor(before[i])}·{_factor(update.xi[i])}" for i in range(shown)]
    inputs = ", ".join([*map(_number, update.xi[:shown]), *more])
    label = f"y = {int(update.s > 0)}" if rule == "classic" else f"S = {_number(update.s)}"
    lines = [
        f"Row {update.row + 1:,}:  x = ({inputs}),  {label}",
        f"z = {' + '.join(terms + more + [_factor(before[-1])] * bias)} = {_number(z)}",
    ]
    if rule == "classic":
        error = update.dx * update.s
        output = f"tanh z = {_number(math.tanh(z))},  " * (model.activation == "tanh")
        answer = (update.s > 0) - error
        lines.append(f"{output}ŷ = {answer:.0f},  error = y − ŷ = {_number(error)}")
        step = f"{_number(update.eta)}·{_factor(error)}"
    else:
        lines.append(f"E = S·z = {_number(update.s * z)}{_reason(rule, update)}")
        step = f"{_factor(update.dx)}·" * (rule == "adatron") + _factor(update.s)
    if not update.dx:
        return [*lines, "The weights stay as they are."]

    for i in range(shown):
        change = f"{_number(before[i])} + {step}·{_factor(update.xi[i])}"
        lines.append(f"w{'₁₂'[i]} ← {change} = {_number(update.after[i])}")
    if bias:
        lines.append(f"b ← {_number(before[-1])} + {step} = {_number(update.after[-1])}")
    return lines


def _reason(rule: str, update: Update) -> str:
    if rule == "minover":
        return ", the lowest of all"
    if rule == "adatron":
        return f"; towards E = 1, its strength changes by {_number(update.dx)}"
    return " ≤ 0, a mistake" if update.dx else " > 0, right"
