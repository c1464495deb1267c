"""The MLP experiment, on the positions that its settings ask for."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio.data import tictactoe
from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments.mlp.experiment import MlpExperiment
from nnstudio.experiments.tictactoe import analysis
from nnstudio.experiments.tictactoe.settings import TicTacToeSettings


def data_for(settings: TicTacToeSettings) -> Dataset:
    return tictactoe.dataset(settings.mode, settings.one_hot, settings.symmetry != "ignore")


class TicTacToeExperiment(MlpExperiment):
    command = "tictactoe"
    settings_type = TicTacToeSettings
    settings: TicTacToeSettings

    def __init__(self, settings: TicTacToeSettings, data: Dataset | None = None) -> None:
        """The settings decide the data, so `data` is not read."""
        super().__init__(settings, data_for(settings))
        # Every image of a position is a position too. A split by family is therefore augmented
        # as it stands, and it is doing without the images that takes a step.
        if settings.symmetry == "reduce":
            assert self.data.groups is not None
            rows = self.problem.training
            _, first = np.unique(self.data.groups[rows], return_index=True)
            self._use(replace(self.problem, training=np.sort(rows[first])))

    def draw(self, stroke: Stroke) -> None:
        raise InputError("Tic-tac-toe has no points to draw.")

    def report(self) -> dict[str, Any]:
        model, mode = self.model(), self.settings.mode
        report = super().report() | {
            "mode": mode,
            "counts": tictactoe.counts(),
            "importance": analysis.importance(model, tictactoe.POSITIONS).tolist(),
        }
        if mode == "minimax":
            report["optimal_moves"] = analysis.optimal_share(model)
            report["optimal_moves_by_chance"] = analysis.optimal_share_by_chance()
        return report
