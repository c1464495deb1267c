"""A run at one moment, as a value that another thread can write out or take up again."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from nnstudio.arrays import Array, Floats
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment
from nnstudio.experiments.history import CAPACITY, History
from nnstudio.runs.run import Edit, Run
from nnstudio.settings import Seeded


@dataclass(frozen=True, eq=False)
class Record:
    kind: type[Experiment[Any]]
    first_settings: Seeded
    first_data: Dataset | None
    edits: tuple[Edit, ...]
    state: Mapping[str, Array]
    history: Floats | None

    @classmethod
    def of(cls, run: Run) -> Self:
        """Only the state needs copying: nothing writes to data, edits or rows of history."""
        experiment = run.experiment
        return cls(
            type(experiment),
            run.first_settings,
            run.first_data,
            tuple(run.edits),
            {name: array.copy() for name, array in experiment.state().items()},
            experiment.history.complete() if experiment.history else None,
        )

    def arrays(self) -> dict[str, Array]:
        """Every array, by its name in a saved run."""
        found = {f"state/{name}": array for name, array in self.state.items()}
        if self.history is not None:
            found["history"] = self.history
        return found | data_arrays(self.first_data)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in self.arrays().values())

    def resume(self) -> Run:
        """The run as it stood. An error's message continues a sentence about a file.

        The edits give the experiment its present settings, data and shape, without any training.
        The state then gives it its numbers.
        """
        needs_data = inspect.signature(self.kind).parameters["data"].default is not None
        if needs_data and self.first_data is None:
            raise InputError("its data is missing")
        run = Run(self.kind(self.first_settings, self.first_data))
        for edit in self.edits:
            run.repeat(edit)
        run.experiment.restore(self.state)
        if history := run.experiment.history:
            if self.history is None or not _fits(self.history, history, run.experiment.step):
                raise InputError("its history does not fit its settings")
            history.reset(self.history)
        return run


def data_arrays(data: Dataset | None) -> dict[str, Array]:
    """A data set's arrays, by their names in a saved run."""
    arrays = {} if data is None else {"x": data.x, "y": data.y, "groups": data.groups}
    return {f"data/{name}": array for name, array in arrays.items() if array is not None}


def _fits(rows: Floats, history: History, step: int) -> bool:
    if rows.dtype != float or rows.shape[1:] != (len(history.columns),) or len(rows) > CAPACITY + 1:
        return False
    steps = np.concatenate([[0], rows[:, 0], [step + 1]])
    return bool((steps[:-1] <= steps[1:]).all())
