"""The command line that repeats a run."""

import re
import shlex
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.committee import settings as committee
from nnstudio.experiments.mlp import settings as mlp
from nnstudio.experiments.tictactoe import settings as tictactoe
from nnstudio.runs.run import Run

_LIKE_A_FLAG = re.compile(r"-(?!$|\d+$|\d*\.\d+$)")  # to argparse, which knows -1 for a number


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # after "nnstudio"
    scope: str  # how far it goes, as a sentence

    @property
    def line(self) -> str:
        quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
        return " ".join(["nnstudio", *map(quote, self.words)])


def command_for(run: Run) -> Command:
    """The command that goes as far as the run has gone, or a refusal that says why none can."""
    experiment, data = run.experiment, run.first_data
    _check_edits(run)
    words = [experiment.command]
    if data is not None and experiment.command != "tictactoe":  # whose settings choose its data
        words += _data_words(data)
    if experiment.command == "perceptron":
        words.append("--train")

    values, scope = _values_so_far(run)
    given = {"seed", experiment.length_setting, *_chosen_by(experiment.command, data, values)}
    for name, declared in experiment.settings.declarations().items():
        needed = name in given or values[name] != declared.default
        if needed and name not in _refused_by(experiment.command, data):
            words += _flag(name, values[name])
    return Command(tuple(words), scope)


def _chosen_by(command: str, data: Dataset | None, values: dict[str, Any]) -> Collection[str]:
    """The settings for which a command has defaults of its own, in place of the declared ones."""
    if command == "train" and data is not None:
        return mlp.suggested(data)
    if command == "tictactoe":
        return tictactoe.PRESETS["classic"]
    if command == "committee":
        return committee.suggested(data, values)
    return ()


def _refused_by(command: str, data: Dataset | None) -> Collection[str]:
    if command != "committee":
        return ()
    return committee.TABLE_ONLY if data is None else committee.TEACHER_ONLY


def _check_edits(run: Run) -> None:
    """Settings changed before training began, or only to train on, are as good as flags."""
    for edit in run.edits:
        if edit.stroke:
            raise _cannot("points were drawn or erased")
        if edit.model:
            raise _cannot("its weights were loaded or set by hand")
        for name in edit.settings if edit.ticks else ():
            if name != run.experiment.length_setting:
                label = run.experiment.settings.declarations()[name].label
                raise _cannot(f"“{label}” was changed during training")


def _values_so_far(run: Run) -> tuple[dict[str, Any], str]:
    experiment = run.experiment
    values, step, unit = experiment.settings.model_dump(), experiment.step, experiment.step_name
    length = experiment.length_setting or ("trials" if "trials" in values else None)
    within_plan = step <= experiment.steps  # or its length was lowered after training
    if (experiment.stop and within_plan) or not (step or experiment.ticks):
        verb = "repeats" if experiment.stop else "does"
        return values, f"It {verb} the whole run."
    if not (length and step):
        return values, f"It does the whole run, of {experiment.steps:,} {unit}s, and not a part."
    values[length] = step
    if "patience" in values and not experiment.stop:  # it would end on the best weights
        values["patience"] = 0
    return values, f"It repeats the run to the end of {unit} {step:,}."


def _data_words(data: Dataset) -> Iterator[str]:
    flags = dict(data.origin)
    if "data" not in flags:
        raise _cannot("its data was drawn or pasted")
    for source in (flags.pop(key) for key in ("data", "targets") if key in flags):
        if not data.is_builtin and not Path(source).is_file():
            raise _cannot(f"its data came from {source}, which is not there now")
        yield source if data.is_builtin else str(Path(source).resolve())
    for name, value in flags.items():
        yield from _flag(name, value)


def _flag(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    words = [*map(str, value)] if isinstance(value, tuple | list) else [str(value)]
    for word in filter(_LIKE_A_FLAG.match, words):
        if len(words) > 1:
            raise _cannot(f"{word} would be taken for a flag")
        return [f"--{flag}={word}"]
    return [f"--{flag}", *words]


def _quote_for_windows(word: str) -> str:
    plain = re.fullmatch(r"[\w.:/\\=+-]+", word)
    return word if plain else '"' + word.replace('"', '""') + '"'


def _cannot(reason: str) -> InputError:
    return InputError(
        f"No command repeats this run, because {reason}. Save the run instead: the window and"
        " 'nnstudio run FILE' both open it."
    )
