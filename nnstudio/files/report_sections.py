"""What a report says about a run: its scores, data, settings, edits and command."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from nnstudio.errors import InputError
from nnstudio.files.report import MOST_COLUMNS, Code, Grid, Part, Section
from nnstudio.files.tables.imports import without_flags
from nnstudio.files.tables.table import counted
from nnstudio.runs.command import command_for
from nnstudio.runs.run import Edit, Run

_NAMES = {  # of the commands' JSON keys, where a reader knows another
    "alpha": "α",
    "eps_g": "ε_g",
    "eps_g_error": "standard error of ε_g",
    "error": "E",
    "error_std": "spread of E",
    "eta": "η",
    "f1": "F1",
    "generalization_error": "E_gen",
    "generalization_error_std": "spread of E_gen",
    "kappa": "κ",
    "kappa_error": "standard error of κ",
    "n": "N",
    "p": "P",
    "p_ls": "P_ls (Cover)",
    "q_high": "to",
    "q_low": "95% from",
    "q_ls": "Q_ls",
    "r2": "R²",
    "rates": "learning rates",
    "rmse": "RMSE",
    "sets": "data sets",
    "theory_generalization_error": "E_gen in theory",
    "train": "training",
}
_SHOWN_ELSEWHERE = ("epochs", "phases", "stop", "accuracy", "importance")  # in words or a figure
_SIDES = ("train", "validation")
_CLASS_SCORES = ("precision", "recall", "f1")


def run_sections(run: Run, locked: Collection[str] = ()) -> list[Section]:
    """The results of a run so far, and all that went into them. `locked` names the settings
    that leave no choice with this data."""
    try:
        command = command_for(run)
        repeat: list[Part] = [Code(command.line), command.scope]
    except InputError as error:
        repeat = [str(error)]
    return [
        Section("Metrics", list(_metrics(run))),
        Section("Data", list(_data_notes(run))),
        Section("Settings", [_settings(run, locked)]),
        Section("Changes on the way", list(_changes(run))),
        Section("To repeat this run", repeat),
    ]


def in_full(value: Any) -> str:
    """A setting, with all its digits."""
    if isinstance(value, tuple | list):
        return " ".join(map(in_full, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _name(key: str) -> str:
    return _NAMES.get(key, key.replace("_", " "))


def _metrics(run: Run) -> Iterator[Grid]:
    results = {k: v for k, v in run.experiment.report().items() if k not in _SHOWN_ELSEWHERE}
    if getattr(run.experiment.settings, "runs", 0) == 1:
        results = _without_spreads(results)
    sides = {_name(side): scores for side in _SIDES if (scores := results.pop(side, None))}
    if sides:
        yield _overall(sides)
    yield from _grids("", results)
    for side, scores in sides.items():
        if "confusion" in scores:
            yield _by_class(side, scores)


def _without_spreads(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {k: _without_spreads(v) for k, v in value.items() if not k.endswith("_std")}
    return [_without_spreads(each) for each in value] if isinstance(value, list) else value


def _overall(sides: Mapping[str, Mapping[str, Any]]) -> Grid:
    """A network's scores on the training rows beside those on the validation rows."""
    first = next(iter(sides.values()))
    single = [key for key, value in first.items() if isinstance(value, int | float)]
    return Grid("", ["", *sides], [[_name(k), *(s[k] for s in sides.values())] for k in single])


def _by_class(side: str, scores: Mapping[str, Any]) -> Grid:
    """With the confusion matrix, if there is room for it."""
    classes = list(scores["recall"])
    shown = len(classes) if len(classes) + len(_CLASS_SCORES) < MOST_COLUMNS else 0
    rows = [
        [name, *counts[:shown], *(scores[key][name] for key in _CLASS_SCORES)]
        for name, counts in zip(classes, scores["confusion"], strict=True)
    ]
    rows.append(["macro average", *[""] * shown, *scores["macro"].values()])
    header = ["true ↓, predicted →" * bool(shown), *classes[:shown], *map(_name, _CLASS_SCORES)]
    return Grid(f"{side.capitalize()} rows, by class", header, rows)


def _grids(caption: str, results: Mapping[str, Any]) -> Iterator[Grid]:
    """Tables for a command's JSON: one for the plain values, and one for each larger part."""
    plain, larger = [], list[Grid]()
    for key, value in results.items():
        title = f"{caption}: {_name(key)}" if caption else _name(key).capitalize()
        first = value[0] if isinstance(value, list | tuple) and value else None
        if isinstance(value, Mapping):
            larger += _grids(title, value)
        elif isinstance(first, Mapping):
            rows = [list(row.values()) for row in value]
            larger.append(Grid(title * (key != "rows"), [*map(_name, first)], rows))
        elif isinstance(first, list):
            larger += _matrix(title, value)
        elif value not in ([], ()):
            plain.append((_name(key), value))
    if plain:
        yield Grid(caption, (), plain)
    yield from larger


def _matrix(title: str, rows: Sequence[Sequence[float]]) -> Iterator[Grid]:
    """A wide one is left to its figure."""
    if len(rows[0]) < MOST_COLUMNS // 2:
        header = ["", *map(str, range(1, len(rows[0]) + 1))]
        yield Grid(title, header, [[number, *row] for number, row in enumerate(rows, 1)])


def _data_notes(run: Run) -> Iterator[str]:
    if (data := run.experiment.data) is not None:
        features = counted(len(data.schema.features), "feature")
        yield f"{data.name}: {counted(len(data), 'row')}, {features}."
        yield from map(without_flags, data.notes)


def _settings(run: Run, locked: Collection[str]) -> Grid:
    first, last = run.first_settings, run.experiment.settings
    changed = last.differences(first).keys() - {run.experiment.length_setting}
    columns = {"At the start": first, "At the end": last} if changed else {"Value": last}
    usual = type(last)()
    rows = [
        [declared.label, *(in_full(getattr(settings, name)) for settings in columns.values())]
        for name, declared in last.declarations().items()
        if name not in locked or getattr(last, name) != getattr(usual, name)
    ]
    return Grid("", ["Setting", *columns], rows)


def _changes(run: Run) -> Iterator[Grid]:
    """Training for longer is no change: the run is the same as if that had been planned."""
    total = max(1, run.experiment.ticks)
    described = ((edit.ticks / total, _in_words(edit, run)) for edit in run.edits)
    if rows := [(f"{share:.1%}", words) for share, words in described if words]:
        yield Grid("", ("Training done", "Change"), rows)


def _in_words(edit: Edit, run: Run) -> str:
    declared, data = run.first_settings.declarations(), run.experiment.data
    words = [
        f"{declared[name].label} set to {in_full(new)}"
        for name, new in edit.settings.items()
        if name != run.experiment.length_setting
    ]
    if (stroke := edit.stroke) and data is not None:
        label = stroke.label
        act = "Erased" if label is None else f"Added class {data.schema.classes[label]}"
        words.append(f"{act} at ({stroke.x:.4g}, {stroke.y:.4g})")
    return "; ".join(words + ["Weights replaced"] * bool(edit.model))
