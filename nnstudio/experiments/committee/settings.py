"""Every choice in training a committee machine, and the values that suit the rest."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from nnstudio.data.dataset import Dataset
from nnstudio.experiments.committee.table import survey
from nnstudio.settings import Seeded, setting

MAX_EXAMPLES = 5_000_000
MAX_ETA = 1e6
MAX_THEORY_UNITS = 8  # the equations cost K²·(K + M)²


class CommitteeSettings(Seeded):
    k: int = setting(2, "Student units K", "The student's hidden units.", ge=1, le=64)
    teacher_k: int = setting(
        2, "Teacher units M", "The hidden units of the teacher that makes the data.", ge=1, le=64
    )
    n: int = setting(50, "Inputs N", "The number of inputs of the teacher.", ge=1, le=10_000)
    p: int = setting(
        1000,
        "Examples P",
        "The first P examples are for training. An epoch is P steps.",
        ge=1,
        le=MAX_EXAMPLES,
    )
    q: int = setting(
        1000, "Test examples Q", "The next Q examples measure E_gen.", ge=1, le=MAX_EXAMPLES
    )
    eta: float = setting(
        0.01,
        "Learning rate η",
        "The size of each step. What suits shrinks as 1/N.",
        live=True,
        gt=0,
        le=MAX_ETA,
    )
    epochs: int = setting(
        100, "Epochs", "t_max: training takes t_max·P steps.", live=True, ge=1, le=10**9
    )
    schedule: Literal["constant", "decay", "adaptive"] = setting(
        "constant",
        "Schedule",
        "decay uses η/(1 + t/half-life). adaptive raises η a little after an epoch that lowered E,"
        " and cuts it after one that did not.",
    )
    adaptive_v: bool = setting(
        False, "Learn v", "Let the output weights v learn too, rather than stay at 1.", live=True
    )
    runs: int = setting(
        1, "Runs", "How many students to train, each from its own random start.", ge=1, le=1000
    )
    activation: Literal["tanh", "erf"] = setting(
        "tanh",
        "Activation",
        "g(x) of student and teacher. With erf(x/√2) and fresh examples, the theory is drawn too.",
        advanced=True,
    )
    fresh: bool = setting(
        False,
        "Fresh examples",
        "Ask the teacher about a new example at every step, so that none comes twice.",
        advanced=True,
    )
    overlap: float = setting(
        0.0,
        "Teacher overlap",
        "The dot product of any two of the teacher's unit-length weight vectors.",
        advanced=True,
        ge=0,
        lt=1,
    )
    noise: float = setting(
        0.0,
        "Teacher noise",
        "The standard deviation of the Gaussian noise on the teacher's answers.",
        advanced=True,
        ge=0,
        le=100,
    )
    half_life: float = setting(
        10.0,
        "Half-life",
        "The number of epochs after which the decay schedule has halved η.",
        live=True,
        advanced=True,
        gt=0,
    )
    scale: Literal["none", "inputs", "target", "both"] = setting(
        "none",
        "Standardise",
        "What to give mean 0 and spread 1, measured on a table's training rows. A table that is"
        " far from that is standardised unless you say otherwise.",
        advanced=True,
    )
    shuffle: bool = setting(
        False,
        "Shuffle rows",
        "Shuffle a table before taking the first P rows. A sorted table is shuffled unless you say"
        " otherwise.",
        advanced=True,
    )
    compare_p: tuple[Annotated[int, Field(ge=1, le=MAX_EXAMPLES)], ...] = setting(
        (),
        "Compare P",
        "Other values of P to train with as well, for a learning curve.",
        advanced=True,
        max_length=16,
    )
    compare_eta: tuple[Annotated[float, Field(gt=0, le=MAX_ETA)], ...] = setting(
        (),
        "Compare η",
        "Other learning rates to train with as well.",
        advanced=True,
        max_length=8,
    )

    @property
    def variants(self) -> list[tuple[int, float]]:
        """P and η of each group of runs: first these settings' own, then those to compare with."""
        others = [(p, self.eta) for p in self.compare_p] + [(self.p, e) for e in self.compare_eta]
        return [(self.p, self.eta), *others]

    @property
    def largest_p(self) -> int:
        return max((self.p, *self.compare_p))

    @property
    def has_theory(self) -> bool:
        """Whether the equations of Saad and Solla describe this run."""
        small = max(self.k, self.teacher_k) <= MAX_THEORY_UNITS
        return self.fresh and self.activation == "erf" and self.schedule != "adaptive" and small


TEACHER_ONLY = ("n", "teacher_k", "overlap", "noise", "fresh")
TABLE_ONLY = ("scale", "shuffle")

PRESETS: dict[str, dict[str, Any]] = {
    "course": {"eta": 0.05, "p": 2000, "q": 100},
    "overfitting": {"eta": 0.05, "p": 100, "q": 100, "runs": 10},
    "plateau": {"n": 300, "k": 3, "teacher_k": 3, "p": 6000, "eta": 0.0003, "epochs": 200},
    "theory": {
        "activation": "erf",
        "fresh": True,
        "n": 1000,
        "p": 1000,
        "eta": 0.001,
        "epochs": 200,
    },
    "surfaces": {"n": 2, "p": 100, "q": 200, "eta": 0.005, "epochs": 200},
}


def suggested(data: Dataset | None, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """The values to use wherever the user has not chosen one, given those that are `chosen`."""
    s = CommitteeSettings.make(**chosen)
    if data is None:
        n, units = s.n, max(s.k, s.teacher_k)
        values: dict[str, Any] = {"p": min(max(10 * n * units, 200), 10**7 // n)}
    else:
        found, units = survey(data), s.k
        n, q = found.inputs, min(max(len(data) // 5, 1), 1000)
        if asked := [*s.compare_p, *([s.p] if "p" in chosen else [])]:
            q = max(min(q, len(data) - max(asked)), 1)
        p = max(len(data) - (s.q if "q" in chosen else q), 1)
        values = {"p": p, "q": q, "scale": found.scale, "shuffle": found.is_sorted}
    return values | {"eta": float(f"{1 / (max(n, 20) * max(units, 2)):.2g}")}


def sizes_to_compare(settings: CommitteeSettings, data: Dataset | None) -> tuple[int, ...]:
    """Values of P for a learning curve: 10, 20, 50, 100, … as far as there are examples."""
    if data is None:
        most = max(settings.p, suggested(None, settings.model_dump())["p"])
    else:
        most = len(data) - settings.q
    sizes = [size for power in range(7) for m in (1, 2, 5) if (size := m * 10**power) <= most]
    return tuple(size for size in sizes[-8:] if size != settings.p)


def rates_to_compare(settings: CommitteeSettings) -> tuple[float, ...]:
    rates = (float(f"{settings.eta * factor:.3g}") for factor in (0.1, 0.3, 2, 5))
    return tuple(rate for rate in rates if 0 < rate <= MAX_ETA)
