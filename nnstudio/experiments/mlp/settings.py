"""Every choice in training an MLP, and the values that suit a given data set."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from nnstudio.data.dataset import Dataset
from nnstudio.data.drawing import DRAWN
from nnstudio.data.preprocessing import Extra
from nnstudio.experiments.mlp.activations import Activation
from nnstudio.settings import Seeded, setting


class MlpSettings(Seeded):
    hidden: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = setting(
        (16, 16),
        "Hidden layers",
        "Units in each hidden layer. With no hidden layer, the boundary is a straight line.",
        max_length=100,
    )
    activation: Activation = setting(
        "relu", "Activation", "What each hidden unit does with its weighted sum."
    )
    lr: float = setting(
        0.01,
        "Learning rate",
        "The size of each step. Too small and learning crawls; too large and it jumps about.",
        live=True,
        gt=0,
        le=1e12,
    )
    epochs: int = setting(
        500, "Epochs", "How many passes to make over the training rows.", live=True, ge=0, le=10**12
    )
    val: float = setting(
        0.2,
        "Validation share",
        "The share of rows held back from training, to test the network on. 0 for none.",
        ge=0,
        lt=1,
    )
    extras: tuple[Extra, ...] = setting(
        (), "Extra inputs", "For 2-D data, more inputs computed from the two features x and y."
    )
    loss: Literal["mse", "cross-entropy"] = setting(
        "cross-entropy",
        "Loss",
        "How an error is scored: half its square, or minus the logarithm of the probability"
        " given to the right class. Regression needs mse.",
        advanced=True,
    )
    optimizer: Literal["sgd", "momentum", "adam"] = setting(
        "adam",
        "Optimizer",
        "sgd steps straight down the gradient, momentum remembers earlier steps, and adam also"
        " fits the step size to each weight.",
        advanced=True,
    )
    momentum: float = setting(
        0.9,
        "Momentum",
        "The share of its last step that the momentum optimizer keeps.",
        live=True,
        advanced=True,
        ge=0,
        lt=1,
    )
    batch: int = setting(
        32,
        "Batch size",
        "Rows whose gradients are averaged for each step. 0 for all rows.",
        live=True,
        advanced=True,
        ge=0,
        le=10**9,
    )
    lr_decay: float = setting(
        0.0,
        "Rate decay",
        "The share by which the learning rate shrinks after each epoch.",
        live=True,
        advanced=True,
        ge=0,
        lt=1,
    )
    weight_decay: float = setting(
        0.0,
        "L2 decay",
        "Adds λ·w to each weight's gradient, which keeps weights small and boundaries smooth.",
        live=True,
        advanced=True,
        ge=0,
        le=1e6,
    )
    l1: float = setting(
        0.0,
        "L1 decay",
        "Adds λ·sign(w) to each weight's gradient, which drives unneeded weights to zero.",
        live=True,
        advanced=True,
        ge=0,
        le=1e6,
    )
    clip: float = setting(
        0.0,
        "Gradient clip",
        "Shorten any gradient that is longer than this. 0 for no limit.",
        live=True,
        advanced=True,
        ge=0,
    )
    init: Literal["uniform", "xavier", "he"] = setting(
        "he",
        "Starting weights",
        "uniform draws from −1 to 1. xavier (for tanh and sigmoid) and he (for ReLU) take"
        " account of the layer's size.",
        advanced=True,
    )
    scale: Literal["standard", "none"] = setting(
        "standard",
        "Scaling",
        "standard gives each column mean 0 and spread 1, measured on the training rows.",
        advanced=True,
    )
    class_weights: bool = setting(
        False,
        "Class weights",
        "Make each class count equally in the loss, however few rows it has.",
        advanced=True,
    )
    patience: int = setting(
        0,
        "Patience",
        "Stop after this many epochs without a lower validation loss, and keep the best weights."
        " 0 for never.",
        live=True,
        advanced=True,
        ge=0,
        le=10**12,
    )
    target: float = setting(
        0.0,
        "Target accuracy",
        "Stop once this share of the training rows is right. 0 for never.",
        live=True,
        advanced=True,
        ge=0,
        le=1,
    )


# The network of the textbooks: sigmoid units, squared error, plain gradient descent.
CLASSIC: dict[str, Any] = {
    "activation": "sigmoid",
    "loss": "mse",
    "optimizer": "sgd",
    "init": "uniform",
    "scale": "none",
}
XOR_PRESETS: dict[str, dict[str, Any]] = {
    "classic": CLASSIC | {"hidden": (4,), "lr": 2.0, "epochs": 5000, "batch": 0, "val": 0.0},
    "modern": {"hidden": (8,), "activation": "tanh", "lr": 0.05, "epochs": 500, "val": 0.0},
}


def is_truth_table(data: Dataset) -> bool:
    """Whether the rows list every combination of some two-valued inputs, once each."""
    if len(data) != 2 ** data.x.shape[1] or len(data) > 1024:
        return False
    return len(np.unique(data.x)) == 2 and len(np.unique(data.x, axis=0)) == len(data)


def suggested(data: Dataset) -> dict[str, Any]:
    """The values to use for this data wherever the user has not chosen one."""
    if data.is_builtin and data.name == "xor":
        return XOR_PRESETS["classic"]
    if data.name == DRAWN:
        return {"val": 0.0, "scale": "none", "epochs": 100_000}
    rows = len(data)
    values: dict[str, Any] = {}
    if data.schema.task == "regress":
        values["loss"] = "mse"
    if rows < 10 or is_truth_table(data):
        return values | {"val": 0.0}
    if data.x.shape[1] > 30 or len(data.schema.classes) > 8:
        values |= {"hidden": (64, 32), "lr": 0.003}
    if rows > 5000:
        values |= {"batch": 128, "lr": 0.003, "epochs": max(20, round(2_500_000 // rows, -1))}
    # Few rows with many features are easy to memorise, so their weights are held back the most.
    freedom = min(max(data.x.shape[1], 2), 16) if data.schema.classes else 2
    return values | {"weight_decay": float(f"{min(freedom / 8 / rows, 0.003):.1g}")}


def unusable(data: Dataset) -> dict[str, tuple[Any, str]]:
    """Settings that leave no choice on this data: the only value for each, and the reason."""
    fixed: dict[str, tuple[Any, str]] = {}
    if data.schema.task == "regress":
        why = "the target is a number, not a class"
        fixed = {"loss": ("mse", why), "target": (0.0, why), "class_weights": (False, why)}
    if not data.schema.is_plane:
        fixed["extras"] = ((), "extra inputs need exactly two numeric features")
    return fixed
