"""Every choice in the four perceptron experiments."""

from typing import Annotated, Any, Literal

from pydantic import Field

from nnstudio.settings import Seeded, setting

Activation = Literal["heaviside", "tanh"]
Dimension = Annotated[int, Field(ge=1, le=10_000)]
Load = Annotated[float, Field(gt=0, le=10_000)]

_RULES = (
    "rosenblatt goes through the examples in order and corrects each mistake. pocket does so at"
    " random and keeps its best weights. minover and adatron seek the widest margin."
)


def _learning_rate(live: bool) -> Any:
    help = "How far the classic rule moves the weights after a mistake."
    return setting(0.1, "Learning rate", help, live=live, gt=0, le=1e6)


def _steps(live: bool) -> Any:
    help = "Examples presented between two looks at the accuracy. 0 for as many as there are rows."
    return setting(50, "Steps a phase", help, live=live, ge=0, le=10**9)


def _max_phases(live: bool, most: int) -> Any:
    help = "Training gives up after this many phases."
    return setting(1000, "Most phases", help, live=live, ge=0, le=most)


def _classes() -> Any:
    help = "For data with more than two classes, the names of the two to tell apart."
    return setting((), "Two classes", help, advanced=True, max_length=2)


def _alpha(default: tuple[float, ...]) -> Any:
    help = "Examples for each input, α = P/N. Each value is one point of the curve."
    return setting(default, "Loads α", help, min_length=1, max_length=200)


def _sets() -> Any:
    help = "Independent random data sets behind each point. More make the point more certain."
    return setting(50, "Data sets", help, ge=1, le=10**7)


def _sweeps(default: int) -> Any:
    help = "Training gives up after this many sweeps. A sweep is P steps."
    return setting(default, "Most sweeps", help, ge=1, le=10**9)


class LineSettings(Seeded):
    rule: Literal["classic", "rosenblatt", "pocket", "minover", "adatron"] = setting(
        "classic", "Rule", f"classic starts at random and corrects random examples. {_RULES}"
    )
    lr: float = _learning_rate(live=True)
    steps: int = _steps(live=True)
    max_phases: int = _max_phases(live=True, most=10**9)
    activation: Activation = setting(
        "heaviside",
        "Threshold",
        "The output shown: 0 or 1, or tanh of the weighted sum. Both make the same decisions.",
        live=True,
    )
    bias: bool = setting(
        True, "Bias", "Without a bias, the line must pass through the origin.", advanced=True
    )
    classes: tuple[str, ...] = _classes()


class TrialSettings(Seeded):
    trials: int = setting(
        20, "Trials", "How many times to train, each from new random weights.", ge=1, le=10**6
    )
    lr: float = _learning_rate(live=False)
    steps: int = _steps(live=False)
    max_phases: int = _max_phases(live=False, most=10**6)
    classes: tuple[str, ...] = _classes()


class CapacitySettings(Seeded):
    n: tuple[Dimension, ...] = setting(
        (20, 40), "Inputs N", "Each value gives one curve.", min_length=1, max_length=20
    )
    alpha: tuple[Load, ...] = _alpha(tuple(k / 4 for k in range(3, 13)))
    sets: int = _sets()
    sweeps: int = _sweeps(100)
    margin: float = setting(
        0.0, "Margin c", "An example is learned once its E = S·w·ξ exceeds c.", ge=0, le=1e6
    )
    bias: bool = setting(False, "Bias", "Add an input that is clamped to 1.")
    exact: bool = setting(
        False,
        "Exact answer",
        "Also ask a linear program which of the same data sets are separable at all.",
    )


class GeneralizationSettings(Seeded):
    rule: Literal["rosenblatt", "pocket", "minover", "adatron"] = setting("minover", "Rule", _RULES)
    n: tuple[Dimension, ...] = setting(
        (20,), "Inputs N", "Each value gives one curve.", min_length=1, max_length=20
    )
    alpha: tuple[Load, ...] = _alpha((0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0))
    noise: float = setting(
        0.0, "Label noise", "The probability that a teacher's label is flipped.", ge=0, le=0.5
    )
    sets: int = _sets()
    sweeps: int = _sweeps(500)
