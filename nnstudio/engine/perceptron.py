"""The perceptron and five rules that train it.

Example μ has the inputs ξ[μ] and the label S[μ] = ±1. Its local potential E = S·w·ξ is positive
when w gets it right. A bias is the weight of one more input, clamped to 1.

Every rule takes the same step, w += η·Δx·S·ξ. They differ in which example they choose, and in Δx.
The sum of an example's Δx is its embedding strength x. `phases.py` and `random_sets.py` repeat it.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from nnstudio.arrays import Array, Floats, Ints
from nnstudio.engine.compiler import inline, kernel, subroutine
from nnstudio.engine.random import below
from nnstudio.engine.rows import add_multiple, dot, room_for
from nnstudio.engine.simd import LANES, aligned_zeros

# MinOver and AdaTron stop once their stability is certainly within this share of the largest.
MINOVER_TOLERANCE = 1e-3
ADATRON_TOLERANCE = 1e-4
MAX_OVERLAPS = 2**22  # that MinOver remembers


class Kind(IntEnum):
    CLASSIC = 0
    ROSENBLATT = 1
    POCKET = 2
    MINOVER = 3
    ADATRON = 4


class Rule(NamedTuple):
    kind: int
    eta: float
    margin: float  # Rosenblatt's c


class Examples(NamedTuple):
    xi: Floats  # (P, N)
    s: Floats  # (P,)


# Right answers in a row by w now and by the pocket's weights, and the errors that those make.
STREAKS = np.dtype([("now", "i8"), ("pocket", "i8"), ("pocket_errors", "i8")])


class Student(NamedTuple):
    w: Floats
    x: Floats  # (P,) embedding strengths
    random: Ints
    pocket: Floats  # the pocket rule's best w so far
    streaks: Array  # one STREAKS
    potentials: Floats  # (P,) MinOver keeps every E up to date
    overlaps: Floats  # (rows, P) MinOver's memory of S·ξ·S′·ξ′ between an example and all others
    remembered: Ints  # (rows,) the example that each of those rows belongs to


def new_student(kind: int, p: int, n: int) -> Student:
    """Room for a student of P examples with N inputs. `forget` makes it ready."""
    rows = max(1, min(p, MAX_OVERLAPS // max(p, 1))) if kind == Kind.MINOVER else 0
    return Student(
        w=aligned_zeros(room_for(n), np.float64),
        x=np.zeros(p),
        random=np.zeros(1, np.uint64),
        pocket=np.zeros(room_for(n)),
        streaks=np.zeros(1, STREAKS),
        potentials=np.zeros(p if rows else 0),
        overlaps=np.empty((rows, p)),
        remembered=np.full(rows, -1),
    )


@kernel
def forget(student: Student) -> None:
    """Start from w = 0."""
    for array in (student.w, student.x, student.pocket, student.potentials):
        for i in range(len(array)):
            array[i] = 0
    for row in range(len(student.remembered)):
        student.remembered[row] = -1
    streaks = student.streaks[0]
    streaks.now, streaks.pocket, streaks.pocket_errors = 0, 0, len(student.x)


@inline
def potential(w: Floats, data: Examples, mu: int) -> float:
    return data.s[mu] * dot(w, data.xi[mu])


@inline
def is_mistaken(w: Floats, data: Examples, mu: int) -> bool:
    """Whether the answer H(w·ξ), with H(0) = 1, differs from the label."""
    return (dot(w, data.xi[mu]) >= 0) != (data.s[mu] > 0)


@inline
def strengthen(student: Student, data: Examples, mu: int, dx: float, eta: float) -> float:
    student.x[mu] += dx
    add_multiple(student.w, eta * dx * data.s[mu], data.xi[mu])
    return dx


# Each rule makes one step. It returns the example, its Δx, and how many examples it had to look at.
Step = tuple[int, float, int]


@inline
def classic(rule: Rule, data: Examples, student: Student) -> Step:
    """A random example: w += η·(y − ŷ)·ξ. With y and ŷ in {0, 1}, a mistake has y − ŷ = S."""
    mu = int(below(student.random, len(data.s)))
    if is_mistaken(student.w, data, mu):
        return mu, strengthen(student, data, mu, 1.0, rule.eta), 1
    return mu, 0.0, 1


@inline
def rosenblatt(rule: Rule, data: Examples, student: Student, mu: int) -> Step:
    """The next example in turn: a step if E ≤ c."""
    if potential(student.w, data, mu) <= rule.margin:
        return mu, strengthen(student, data, mu, 1.0, rule.eta), 1
    return mu, 0.0, 1


@inline
def pocket(rule: Rule, data: Examples, student: Student) -> Step:
    """Rosenblatt's step on a random example. A w that lasts longer than the one in the pocket
    takes its place, provided that it makes fewer errors (Gallant's ratchet)."""
    streaks = student.streaks[0]
    mu, dx, _ = rosenblatt(rule, data, student, int(below(student.random, len(data.s))))
    streaks.now = 0 if dx else streaks.now + 1
    if streaks.now != streaks.pocket + 1:
        return mu, dx, 1
    errors = count_errors(student.w, data, streaks.pocket_errors)
    if errors < streaks.pocket_errors:
        streaks.pocket, streaks.pocket_errors = streaks.now, errors
        for i in range(len(student.w)):
            student.pocket[i] = student.w[i]
    return mu, dx, len(data.s)


@subroutine
def minover(rule: Rule, data: Examples, student: Student) -> Step:
    """Always a step, on the example with the lowest E. That shifts every E by an overlap."""
    potentials, p = student.potentials, len(data.s)
    mu, lowest = 0, potentials[0]
    for nu in range(p):
        if potentials[nu] < lowest:
            mu, lowest = nu, potentials[nu]

    row, effort = mu % len(student.remembered), 1 + p // LANES
    overlaps = student.overlaps[row]
    if student.remembered[row] != mu:
        student.remembered[row], effort = mu, p
        for nu in range(p):
            overlaps[nu] = data.s[mu] * potential(data.xi[mu], data, nu)
    for nu in range(p):
        potentials[nu] += rule.eta * overlaps[nu]
    return mu, strengthen(student, data, mu, 1.0, rule.eta), effort


@inline
def adatron(rule: Rule, data: Examples, student: Student, mu: int) -> Step:
    """The next example in turn: the step that makes E = 1, as far as x stays at or above 0."""
    response = rule.eta * dot(data.xi[mu], data.xi[mu])  # of E to x
    if response < 1e-200:
        return mu, 0.0, 1
    dx = max((1 - potential(student.w, data, mu)) / response, -student.x[mu])
    return mu, strengthen(student, data, mu, dx, rule.eta), 2


@inline
def learn(rule: Rule, data: Examples, student: Student, turn: int) -> Step:
    """One step of any rule. Those that sweep in order take example number `turn`."""
    if rule.kind == Kind.ROSENBLATT:
        return rosenblatt(rule, data, student, turn)
    if rule.kind == Kind.CLASSIC:
        return classic(rule, data, student)
    if rule.kind == Kind.POCKET:
        return pocket(rule, data, student)
    if rule.kind == Kind.MINOVER:
        return minover(rule, data, student)
    return adatron(rule, data, student, turn)


@inline
def count_errors(w: Floats, data: Examples, most: int) -> int:
    """How many examples have E ≤ 0, counting no further than `most`."""
    errors = 0
    for mu in range(len(data.s)):
        errors += potential(w, data, mu) <= 0
        if errors >= most:
            break
    return errors


@inline
def all_above(w: Floats, data: Examples, level: float) -> bool:
    mu = 0
    while mu < len(data.s) and potential(w, data, mu) > level:
        mu += 1
    return mu == len(data.s)


@subroutine
def has_learned(rule: Rule, data: Examples, student: Student) -> bool:
    """Whether a rule other than the classic one has reached its goal."""
    if rule.kind == Kind.ROSENBLATT:
        return all_above(student.w, data, rule.margin)
    if rule.kind == Kind.POCKET:
        return student.streaks[0].pocket_errors == 0
    # w/(η·Σx) is an average of the S·ξ, so no stability exceeds its length.
    strength = 0.0
    for x in student.x:
        strength += rule.eta * x
    tolerance = MINOVER_TOLERANCE if rule.kind == Kind.MINOVER else ADATRON_TOLERANCE
    best_possible = dot(student.w, student.w) / strength
    return strength > 0 and all_above(student.w, data, (1 - tolerance) * best_possible)


@kernel
def weighted_sums(w: Floats, xi: Floats, out: Floats) -> None:
    """w·ξ for every row, rounded exactly as in training."""
    for mu in range(len(xi)):
        out[mu] = dot(w, xi[mu])
