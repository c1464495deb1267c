"""What every experiment is: a stepper. The window, the command line and the tests all drive it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from nnstudio.arrays import Array
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.history import History
from nnstudio.settings import Seeded

SettingsT = TypeVar("SettingsT", bound=Seeded)


class Experiment(ABC, Generic[SettingsT]):
    """Settings and data give a state, and `advance` moves it.

    Progress is counted twice. *Steps* are what the user counts: epochs, phases, data sets.
    *Ticks* are equal pieces of work, each far shorter than a frame, however long a step is.
    The result must not depend on how the ticks are shared among calls of `advance`.
    """

    command: ClassVar[str]  # the command that runs it, and its name in a saved run
    settings_type: ClassVar[type[Seeded]]
    step_name: ClassVar[str] = "epoch"
    length_setting: ClassVar[str | None] = "epochs"  # the live setting to raise to train on

    history: History | None = None

    def __init__(self, settings: SettingsT, data: Dataset | None = None) -> None:
        self.settings = settings
        self.data = data

    @classmethod
    @abstractmethod
    def load_kernels(cls) -> None:
        """Load or compile every kernel that advancing, reporting and drawing will call."""

    @property
    @abstractmethod
    def ticks(self) -> int:
        """Ticks done."""

    @property
    @abstractmethod
    def step(self) -> int:
        """Steps done."""

    @property
    @abstractmethod
    def steps(self) -> int:
        """Steps planned."""

    @property
    @abstractmethod
    def stop(self) -> str | None:
        """Why it has ended, or None while there is more to do."""

    @abstractmethod
    def advance(self, ticks: int, until: int) -> None:
        """Do at most `ticks` ticks, and not go past step `until`. Called only while not stopped."""

    @abstractmethod
    def snapshot(self) -> Any:
        """What there is to see right now, as a value that later steps will not touch."""

    @abstractmethod
    def report(self) -> dict[str, Any]:
        """The results so far: the command's JSON."""

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """Every array that `advance` changes, but for the history. These are views, not copies."""

    def restore(self, state: Mapping[str, Array]) -> None:
        """Go back to a copy of `state()`. Extend this to check any index that a kernel trusts."""
        for name, array in self.state().items():
            saved = state.get(name)
            if saved is None or (saved.shape, saved.dtype) != (array.shape, array.dtype):
                raise InputError(f"its {name!r} does not fit its settings")
            array[...] = saved

    def adjust(self, settings: SettingsT) -> None:
        """Go on with other values of the live settings."""
        self.settings = settings

    def draw(self, stroke: Stroke) -> None:
        """Go on with a point added or erased."""
        raise InputError("This experiment has no points to draw.")

    def adopt(self, model: Mapping[str, Any]) -> None:
        """Go on from other weights, given as the content of a model file."""
        raise InputError("This experiment has no model to replace.")
