"""What the students learn from: a teacher's examples or a table's, laid out for the kernels."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from nnstudio import engine
from nnstudio.arrays import Floats
from nnstudio.data.dataset import Dataset
from nnstudio.data.preprocessing import Preprocessing, Scaling
from nnstudio.errors import InputError
from nnstudio.experiments.committee.settings import CommitteeSettings
from nnstudio.experiments.committee.table import as_regression, survey

MAX_CELLS = 100_000_000  # examples × inputs
BLOCK_CELLS = 100_000


def padded_zeros(*shape: int) -> Floats:
    """Zeros whose last axis is rounded up to whole short vectors."""
    shape = (*shape[:-1], engine.simd.padded(shape[-1], engine.simd.SHORT))
    return engine.simd.aligned_zeros(math.prod(shape), float).reshape(shape)


def padded(array: Floats) -> Floats:
    result = padded_zeros(*array.shape)
    result[..., : array.shape[-1]] = array
    return result


def unit_vectors(count: int, n: int, random: Generator) -> Floats:
    w = random.standard_normal((count, n))
    return w / np.linalg.norm(w, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Committee:
    """A student or a teacher."""

    w: Floats  # (K, N)
    v: Floats  # (K,)
    activation: str

    def machine(self) -> "engine.committee.Machine":
        unit = int(engine.committee.Unit[self.activation.upper()])
        return engine.committee.Machine(padded(self.w), self.v.copy(), unit)

    def respond(self, xi: Floats) -> Floats:
        """σ for each row of ξ, whose rows may already be padded."""
        machine, sigma = self.machine(), padded_zeros(len(xi))
        xi = np.ascontiguousarray(xi) if xi.shape[1] == machine.w.shape[1] else padded(xi)
        work = engine.committee.workspace(len(self.w))
        engine.committee.predict(machine, work, xi, sigma)
        return sigma[: len(xi)]


@dataclass(frozen=True, eq=False)
class Problem:
    n: int
    xi: Floats  # (examples, N), padded
    tau: Floats
    teacher: Committee | None = None
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    notes: tuple[str, ...] = ()

    @property
    def error_unit(self) -> float:
        """What brings an error from the scaled target back to the target's own units."""
        return math.prod(self.preprocessing.targets.scale) ** 2


def prepare(s: CommitteeSettings, data: Dataset | None) -> Problem:
    rows, n = s.largest_p + s.q, s.n if data is None else survey(data).inputs
    if data is not None and rows > len(data):
        raise InputError(
            f"P + Q = {s.largest_p:,} + {s.q:,} = {rows:,} examples are asked for, but"
            f" {data.name} has only {len(data):,}."
        )
    if rows * engine.simd.padded(n) > MAX_CELLS:
        raise InputError(
            f"P + Q = {rows:,} examples of {n:,} inputs are too many to hold. The limit for that"
            f" many inputs is {MAX_CELLS // engine.simd.padded(n):,}."
        )
    if data is None:
        return _from_teacher(s.seed, n, s.teacher_k, s.overlap, s.noise, s.activation, rows)
    return _from_table(data, s.seed, s.scale, s.shuffle, s.p, rows)


def _blocks(rows: int, n: int) -> list[slice]:
    step = max(1, BLOCK_CELLS // n)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def teacher_weights(m: int, n: int, overlap: float, random: Generator) -> Floats:
    """M unit vectors, each pair with the given dot product. Past M = N, random ones."""
    w = unit_vectors(m, n, random)
    if m > n:
        if overlap:
            raise InputError(
                f"A teacher overlap (--overlap) needs at least as many inputs as teacher units,"
                f" but N = {n} and M = {m}."
            )
        return w
    basis = np.linalg.qr(w.T).Q.T
    common = math.sqrt(1 + (m - 1) * overlap) - math.sqrt(1 - overlap)
    return math.sqrt(1 - overlap) * basis + common * basis.mean(axis=0)  # √T times the basis


@lru_cache(maxsize=1)  # so that a reset, or a change of student, is instant
def _from_teacher(
    seed: int, n: int, m: int, overlap: float, noise: float, activation: str, rows: int
) -> Problem:
    """Asking for more rows leaves the earlier ones as they were."""
    for_weights, for_inputs, for_noise = np.random.default_rng([seed, 1]).spawn(3)
    teacher = Committee(teacher_weights(m, n, overlap, for_weights), np.ones(m), activation)
    xi = padded_zeros(rows, n)
    for block in _blocks(rows, n):
        xi[block, :n] = for_inputs.standard_normal(xi[block, :n].shape)
    tau = teacher.respond(xi) + noise * for_noise.standard_normal(rows)
    notes = [f"{m} teacher units cannot be orthogonal in {n} dimensions; they point at random."]
    return Problem(n, xi, tau, teacher, notes=tuple(notes if m > n else ()))


@lru_cache(maxsize=1)
def _from_table(data: Dataset, seed: int, scale: str, shuffle: bool, p: int, rows: int) -> Problem:
    n, data = survey(data).inputs, as_regression(data)
    notes, order = list(data.notes), np.arange(len(data))
    if shuffle:
        np.random.default_rng([seed, 1]).shuffle(order)
        notes.append("The rows are shuffled (--no-shuffle keeps their order).")
    if n > 10 * len(data):
        notes.append("If each column is one example, give the targets as a second file.")
    preprocessing = Preprocessing()
    if scale != "none":
        standard = Preprocessing.standard(data, order[:p], ())
        preprocessing = Preprocessing(
            inputs=Scaling() if scale == "target" else standard.inputs,
            targets=Scaling() if scale == "inputs" else standard.targets,
        )
        what = {"inputs": "inputs are", "target": "target is", "both": "inputs and target are"}
        notes.append(f"The {what[scale]} standardised. Errors are in the target's own units.")
    xi = padded_zeros(rows, n)
    for block in _blocks(rows, n):
        xi[block, :n] = preprocessing.encode(data.schema, data.x[order[block]], float)
    tau = np.ascontiguousarray(preprocessing.targets.apply(data.y[order[:rows]])[:, 0], float)
    return Problem(n, xi, tau, None, preprocessing, tuple(notes))
