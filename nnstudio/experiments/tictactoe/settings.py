"""The choices in training on tic-tac-toe, and the presets."""

from typing import Any, Literal

from nnstudio.data.tictactoe import Mode
from nnstudio.experiments.mlp.settings import CLASSIC, MlpSettings
from nnstudio.settings import setting


class TicTacToeSettings(MlpSettings):
    mode: Mode = setting(
        "multi",
        "Mode",
        "What to learn. binary: has somebody won? multi: is the game ongoing, drawn or won?"
        " minimax: who wins with perfect play? A minimax network can play against you.",
    )
    symmetry: Literal["ignore", "reduce", "augment"] = setting(
        "ignore",
        "Symmetries",
        "A board can be turned and mirrored in eight ways. ignore splits the boards at random."
        " reduce holds back whole families of images, and trains on one board of each other"
        " family. augment adds all the images of those boards.",
    )
    one_hot: bool = setting(
        False,
        "One-hot squares",
        "Give each square three inputs (empty, X, O), not one that is 0, 1 or −1. A single unit"
        " can then tell that the board is full, which is what a draw needs.",
    )


_CLASSIC = CLASSIC | {"hidden": (64,), "lr": 3.0, "batch": 32, "epochs": 300}
_MODERN = {
    "hidden": (96,),
    "lr": 0.02,
    "lr_decay": 0.02,
    "batch": 64,
    "epochs": 200,
    "weight_decay": 0.0001,  # fades idle weights, so that line detectors stand out
    "one_hot": True,
    "scale": "none",
}
PRESETS: dict[str, dict[str, Any]] = {
    "classic": _CLASSIC,
    "modern": _MODERN,
    "recipe-binary": CLASSIC
    | {"mode": "binary", "hidden": (64,), "epochs": 60, "lr": 0.25, "batch": 128}
    | {"lr_decay": 0.002, "target": 0.95},
    "recipe-multi": CLASSIC
    | {"mode": "multi", "hidden": (96,), "epochs": 80, "lr": 0.3, "batch": 256}
    | {"lr_decay": 0.001, "target": 0.9},
}
PRESET_HELP = (
    "classic: sigmoid, squared error and plain descent. modern: ReLU, cross-entropy, Adam and"
    " one-hot squares, which also learns draws. The two recipes are classic networks that stop too"
    " early to beat the baseline."
)


def preset_of(settings: TicTacToeSettings) -> str:
    """The name of the preset that these settings are, but for seed, length and a free choice of
    mode. It is empty if there is none."""
    for name, values in PRESETS.items():
        free = {"seed", "epochs"} | ({"mode"} - values.keys())
        if settings.differences(TicTacToeSettings(**values)).keys() <= free:
            return name
    return ""
