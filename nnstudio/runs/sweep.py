"""A sweep: one experiment, run afresh for each combination of some settings, with several seeds."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from nnstudio.data import builtin
from nnstudio.data.dataset import Dataset
from nnstudio.errors import InputError
from nnstudio.experiments.base import Experiment
from nnstudio.runs.executors import Crew
from nnstudio.runs.run import Run
from nnstudio.settings import Seeded

MAX_RUNS = 100_000
FAILURES = ("failed", "diverged", "no-data")  # values of `stop` that leave nothing to score
_LIMITS = ("epochs", "max-phases")  # values of `stop` for a run that used up its steps
_STEP_COUNTS = ("epochs", "phases", "final_epochs")
_TELLING = (  # the first of these that a sweep has is its score, until another is chosen
    *("validation_accuracy", "validation_r2", "train_accuracy", "train_r2"),
    *("generalization_error", "mean_q_ls", "mean_eps_g", "mean_phases", "accuracy"),
)

Values = tuple[Any, ...]


class Case(NamedTuple):
    """One run of a sweep."""

    values: Values  # one for each axis
    seed: int


class Result(NamedTuple):
    case: Case
    stop: str
    scores: dict[str, Any]
    message: str = ""  # why it failed


@dataclass(frozen=True, eq=False)
class Sweep:
    kind: type[Experiment[Any]]
    settings: Seeded
    data: Dataset | None
    axes: Mapping[str, Values]  # each varied setting's values, as `axes.read_values` gives them
    seeds: int

    def __post_init__(self) -> None:
        if self.seeds < 1:
            raise InputError(f"Seeds (--seeds) should be at least 1; got {self.seeds}.")
        if self.runs > MAX_RUNS:
            raise InputError(f"That sweep has {self.runs:,} runs. The limit is {MAX_RUNS:,}.")
        self.settings.change(seed=self.settings.seed + self.seeds - 1)

    @property
    def runs(self) -> int:
        return self.seeds * math.prod(map(len, self.axes.values()))

    def is_same(self, other: "Sweep") -> bool:
        ours, theirs = ((s.settings, list(s.axes.items()), s.seeds) for s in (self, other))
        if self.data is None or other.data is None:
            return ours == theirs and self.data is other.data
        return ours == theirs and self.data.has_the_rows_of(other.data)

    def cells(self) -> Iterator[Values]:
        return product(*self.axes.values())

    def cases(self) -> Iterator[Case]:
        """Seed by seed, so that every cell has a result early."""
        seeds = range(self.settings.seed, self.settings.seed + self.seeds)
        return (Case(values, seed) for seed in seeds for values in self.cells())

    def set_up(self, case: Case) -> tuple[Seeded, Dataset | None]:
        """As everywhere, the seed also draws the points of a generated shape."""
        varied = dict(zip(self.axes, case.values, strict=True))
        data = None if self.data is None else builtin.reseeded(self.data, case.seed)
        return self.settings.change(**varied, seed=case.seed), data

    def run(self, case: Case, cancelled: Callable[[], bool]) -> Result | None:
        try:
            run = Run(self.kind(*self.set_up(case)))
            while not (stop := run.experiment.stop):
                if cancelled():
                    return None
                run.advance()
        except InputError as error:
            return Result(case, "failed", {}, str(error))
        scores = {} if stop in FAILURES else headline(run.experiment.report())
        names = [f"final_{name}" if name in self.axes else name for name in scores]
        return Result(case, stop, dict(zip(names, scores.values(), strict=True)))

    def results(
        self, crew: Crew, quit: Callable[[], bool], only: Iterable[Case] | None = None
    ) -> Iterator[Result]:
        """In the order in which they end. A run that crashes does not cost the others."""
        cases = self.cases() if only is None else only
        for case, future in crew.gather(Sweep.run, self, cases, quit):
            try:
                yield future.result()
            except Exception as error:
                yield Result(case, "failed", {}, f"{type(error).__name__}: {error}")

    def row(self, result: Result) -> dict[str, Any]:
        row = dict(zip(self.axes, result.case.values, strict=True))
        row |= {"seed": result.case.seed, "stop": result.stop, **result.scores}
        return row | ({"message": result.message} if result.message else {})


def headline(report: Mapping[str, Any]) -> dict[str, Any]:
    """The single numbers of any experiment's report."""
    found = dict(report)
    for side in ("train", "validation"):
        scores = report.get(side) or {}
        found |= {f"{side}_{name}": score for name, score in scores.items() if name != "rows"}
    if curve := report.get("accuracy"):
        found["accuracy"] = curve[-1]
    rows = report.get("rows", [{}])  # the points of a curve
    for name in (name for name in rows[0] if name not in ("n", "alpha", "p")):
        values = [row[name] for row in rows]
        found[f"mean_{name}"] = None if None in values else statistics.fmean(values)
    return {name: value for name, value in found.items() if isinstance(value, int | float)}


class Cell:
    """The runs that share their settings. Only those with a real score are averaged."""

    def __init__(self) -> None:
        self.results: dict[int, Result] = {}  # by seed
        self.stops: Counter[str] = Counter()
        self._scores: dict[str, list[float]] = defaultdict(list)

    def add(self, result: Result) -> None:
        self.results[result.case.seed] = result
        self.stops[result.stop] += 1
        for name, value in result.scores.items():
            cut_short = name in _STEP_COUNTS and result.stop in _LIMITS
            if math.isfinite(value) and not cut_short:
                self._scores[name].append(value)

    def mean(self, score: str) -> float:
        return statistics.fmean(self._scores.get(score) or [math.nan])

    def count(self, score: str) -> int:
        return len(self._scores.get(score, ()))

    def left_out(self, score: str) -> str:
        """How many runs are not in the mean, and why."""
        counts = {stop: self.stops[stop] for stop in FAILURES}
        rest = len(self.results) - self.count(score) - sum(counts.values())
        counts["at the limit" if score in _STEP_COUNTS else "unscored"] = rest
        return ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)


class Tally:
    """A sweep's results so far."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.cells = {values: Cell() for values in sweep.cells()}
        self.stops: Counter[str] = Counter()
        self.first_message = ""
        self._names: dict[str, Any] = {}

    def add(self, result: Result) -> None:
        self.cells[result.case.values].add(result)
        self.stops[result.stop] += 1
        self.first_message = self.first_message or result.message
        self._names |= result.scores

    def result(self, case: Case) -> Result | None:
        return self.cells[case.values].results.get(case.seed)

    def missing(self) -> Iterator[Case]:
        return (case for case in self.sweep.cases() if not self.result(case))

    @property
    def is_complete(self) -> bool:
        return self.stops.total() == self.sweep.runs

    @property
    def scores(self) -> list[str]:
        """Their names, with the most telling first."""
        telling = [name for name in _TELLING if name in self._names][:1]
        return telling + sorted(self._names.keys() - telling)

    def rows(self) -> list[dict[str, Any]]:
        """Cell by cell and seed by seed, whatever the order in which they ended."""
        return [
            self.sweep.row(cell.results[seed])
            for cell in self.cells.values()
            for seed in sorted(cell.results)
        ]

    def counts(self) -> str:
        counts = [f"{self.stops.total():,} of {self.sweep.runs:,} runs done"]
        counts += [f"{self.stops[stop]:,} {stop}" for stop in FAILURES if self.stops[stop]]
        return ", ".join(counts)

    def progress(self) -> str:
        why = f" First failure: {self.first_message}" if self.first_message else ""
        return f"{self.counts()}.{why}"
