"""From a step's setup to the run that it starts with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nnstudio.data import builtin, drawing
from nnstudio.data.dataset import Dataset
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.committee import settings as committee
from nnstudio.experiments.mlp import settings as mlp
from nnstudio.experiments.registry import KINDS, experiment_type
from nnstudio.experiments.tictactoe import settings as tictactoe
from nnstudio.experiments.tictactoe.experiment import data_for
from nnstudio.files.lessons.lesson import Setup
from nnstudio.files.lessons.mistakes import Mistake, under, unknown
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded

_PRESETS = {
    "train": mlp.XOR_PRESETS,
    "tictactoe": tictactoe.PRESETS,
    "committee": committee.PRESETS,
}
_DATA = {  # the first is the default
    "perceptron": (*builtin.NAMES, drawing.DRAWN),
    "perceptron-trials": builtin.NAMES,
    "train": ("xor", *(name for name in builtin.NAMES if name != "xor"), drawing.DRAWN),
}
_OTHER_CONTROLS = {
    "perceptron": ("data", "pen"),
    "perceptron-trials": ("data",),
    "train": ("data", "pen"),
    "committee": ("data",),
}
_NETWORK_PAGES, _NETWORK_TOOLS = ("train", "tictactoe"), ("worksheet", "inside", "doctor")


@dataclass(frozen=True, eq=False)
class Start:
    setup: Setup
    kind: type[Experiment[Any]]
    settings: Seeded
    data: Dataset | None

    def run(self) -> Run:
        """This needs the experiment's kernels."""
        with under("settings"):
            run = Run(self.kind(self.settings, self.data))
        if self.setup.weights is not None:
            experiment: Any = run.experiment
            key = "bias" if self.setup.page == "perceptron" else "biases"
            given = {"weights": self.setup.weights, key: self.setup.biases}
            with under("weights"):
                run.edit(model=experiment.model().to_dict() | given)
        return run

    def is_origin_of(self, run: Run, locked: Mapping[str, Any]) -> bool:
        """Whether the run differs from this start only by the step's controls. `locked` are the
        settings that the page itself decides."""
        setup, experiment = self.setup, run.experiment
        changed = experiment.settings.differences(self.settings).keys() - locked.keys()
        # Train more lengthens a run that has ended.
        if not changed <= {*setup.controls, self.kind.length_setting}:
            return False
        if setup.weights is not None and not (run.edits and run.edits[0].model):
            return False
        if setup.page == "tictactoe" or {"data", "pen"} & set(setup.controls):
            return True
        undrawn = not any(edit.stroke for edit in run.edits)
        return undrawn and _origin(run.first_data) == _origin(self.data)


def _origin(data: Dataset | None) -> object:
    return None if data is None else (data.name, data.is_builtin, data.origin)


def start_of(setup: Setup) -> Start:
    if setup.page not in KINDS:
        raise Mistake("page", unknown(setup.page, KINDS) if setup.page else "is missing")
    kind = experiment_type(setup.page)
    names = list(kind.settings_type.declarations())
    _check_options(setup, names)
    presets = _PRESETS.get(setup.page, {})
    if setup.preset and setup.preset not in presets:
        raise Mistake("preset", unknown(setup.preset, presets))
    chosen = presets.get(setup.preset, {}) | setup.settings
    for name, value in setup.settings.items():
        if name not in names:
            raise Mistake(f"settings.{name}", unknown(name, names))
        with under(f"settings.{name}"):
            kind.settings_type.make(**{name: value})

    data = _data(setup, kind.settings_type.make(**chosen).seed)
    usual = {} if setup.preset and setup.page != "committee" else _usual(setup.page, data, chosen)
    settings: Any = kind.settings_type.make(**usual | chosen)
    return Start(setup, kind, settings, data_for(settings) if setup.page == "tictactoe" else data)


def _check_options(setup: Setup, settings: list[str]) -> None:
    controls = [*settings, *_OTHER_CONTROLS.get(setup.page, ())]
    for name in setup.controls:
        if name not in controls:
            raise Mistake("controls", unknown(name, controls))
    if setup.tool in _NETWORK_TOOLS and setup.page not in _NETWORK_PAGES:
        raise Mistake("tool", f"{setup.tool} works only on the pages train and tictactoe")
    if (setup.weights is None) != (setup.biases is None):
        raise Mistake("weights" if setup.weights is None else "biases", "is missing")
    if setup.weights is not None and setup.page not in ("perceptron", *_NETWORK_PAGES):
        raise Mistake("weights", f"the page {setup.page} has none to set")


def _data(setup: Setup, seed: int) -> Dataset | None:
    names = _DATA.get(setup.page, ())
    if setup.data and setup.data not in names:
        raise Mistake("data", unknown(setup.data, names))
    if not names:
        return None
    if setup.data == drawing.DRAWN:
        return drawing.blank()
    shape = builtin.ShapeSettings()
    for key, name, value in (("points", "size", setup.points), ("noise", "noise", setup.noise)):
        with under(key):
            shape = shape if value is None else shape.change(**{name: value})
    return builtin.load(setup.data or names[0], shape, seed)


def _usual(page: str, data: Dataset | None, chosen: Mapping[str, Any]) -> dict[str, Any]:
    if page == "train" and data is not None:
        return mlp.suggested(data)
    if page == "committee":
        return committee.suggested(None, chosen)
    return tictactoe.PRESETS["modern"] if page == "tictactoe" else {}
