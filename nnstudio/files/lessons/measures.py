"""What can be measured in a run, and how a lesson names it."""

from collections.abc import Mapping
from typing import Any

from nnstudio.errors import InputError
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.mlp.worksheet import Worksheet
from nnstudio.files.json_files import strict
from nnstudio.files.lessons.lesson import is_number
from nnstudio.files.lessons.mistakes import unknown
from nnstudio.runs import committee_doctor, doctor
from nnstudio.runs.run import Run

Measures = dict[str, Any]
_SUMMARIES = ("count", "last", "min", "max")
_ARRAYS = {"z": "z", "a": "a", "delta": "delta", "gradient": "gradient", "new_weight": "updated"}


def measure(run: Run) -> Measures:
    """The command's JSON, and how the run stands."""
    experiment, data = run.experiment, run.experiment.data
    report, findings = experiment.report(), []
    if isinstance(experiment, MlpExperiment):
        findings = doctor.diagnose(experiment.snapshot(), report)
    elif isinstance(experiment, CommitteeExperiment):
        findings = committee_doctor.diagnose(experiment.snapshot())
    standing = {
        "step": experiment.step,
        "finished": experiment.stop not in (None, "no-data"),
        "rewound": experiment.step < run.furthest,
        "warnings": [finding.code for finding in findings],
        "settings": experiment.settings.model_dump(),
        "data": None if data is None else {"name": data.name, "rows": len(data)},
        "worksheet": worksheet_measures(None, "", 0),
    }
    return strict(report | standing)


def worksheet_measures(sheet: Worksheet | None, stage: str, example: int) -> Measures:
    """Without a sheet, each is None."""
    if sheet is None:
        return dict.fromkeys(["stage", "example", "loss", *_ARRAYS])
    layers = {key: [a.tolist() for a in getattr(sheet, name)[1:]] for key, name in _ARRAYS.items()}
    return strict({"stage": stage, "example": example, "loss": sheet.loss, **layers})


def look_up(measures: Measures, name: str) -> Any:
    """Follow a name such as rows.2.q_ls. The value is None while the run has none."""
    value: Any = measures
    for key in name.split("."):
        if value is None:
            return None
        if isinstance(value, Mapping) and key in value:
            value = value[key]
        elif isinstance(value, list):
            value = _from_list(value, key, measures["finished"])
        else:
            raise InputError(unknown(key, value if isinstance(value, Mapping) else ()))
    if isinstance(value, Mapping):
        raise InputError(f"{name} is a group. Add a dot and one of: {', '.join(value)}")
    return value


def _from_list(values: list[Any], key: str, is_complete: bool) -> Any:
    if key == "count":
        return len(values)
    if key == "last":
        return values[-1] if values else None
    if key in ("min", "max"):
        numbers = list(filter(is_number, _flat(values)))
        return (min if key == "min" else max)(numbers, default=None)
    if not (key.isdecimal() and len(key) < 10 and int(key)):
        raise InputError(unknown(key, ["a position from 1", *_SUMMARIES]))
    if int(key) > len(values) and is_complete:
        raise InputError(f"there is no entry {key}, only {len(values)}")
    return values[int(key) - 1] if int(key) <= len(values) else None


def _flat(value: Any) -> list[Any]:
    return [each for item in value for each in _flat(item)] if isinstance(value, list) else [value]


def in_words(value: Any, percent: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join([*map(in_words, value[:8]), *["…"] * (len(value) > 8)]) or "none"
    if not is_number(value):
        return "none" if value is None else str(value)
    if percent:
        return f"{100 * value:.4g}%"
    return (f"{value:,}" if isinstance(value, int) else f"{value + 0:.4g}").replace("-", "−")
