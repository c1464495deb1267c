"""Does any w have S·w·ξ > 0 for all examples? A linear program gives the exact answer.

It maximises the margin t subject to S·w·ξ ≥ t and −1 ≤ wᵢ ≤ 1. The answer is yes if t > 0.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from nnstudio.arrays import Floats
from nnstudio.experiments.perceptron.jobs import Work
from nnstudio.experiments.perceptron.model import weighted_sums

MAX_INPUTS = 300  # beyond this, the solver takes too long to wait for
_NO_MARGIN = 1e-10  # for inputs scaled to ±1
_BLOCK = 2**18  # numbers to go through between two pauses
_solvers = ThreadPoolExecutor()


def decide(xi: Floats, s: Floats, clamped: bool) -> Work[bool | None]:
    """Yield every few milliseconds, and return the answer, or None if it cannot be had.

    A few examples usually settle the matter. So the program starts with some, and takes in those
    that its solution gets wrong until there are none, or no solution.
    """
    p, n = xi.shape
    if n - clamped > MAX_INPUTS:
        return None
    blocks = [slice(start, start + _BLOCK // n) for start in range(0, p, _BLOCK // n)]
    low, high = np.full(n, np.inf), np.full(n, -np.inf)
    for block in blocks:
        low, high = np.minimum(low, xi[block].min(axis=0)), np.maximum(high, xi[block].max(axis=0))
        yield
    centre = np.append((low + high)[:-1] / 2, 0) if clamped else np.zeros(n)  # the bias makes up
    scale = np.maximum(high - centre, centre - low)
    scale[scale == 0] = 1

    program, unused, potentials = _program(n), np.ones(p, dtype=bool), np.empty(p)
    rows = np.arange(0, p, -(-p // (3 * n + 50)))
    while len(rows):
        unused[rows] = False
        _require(program, s[rows, None] * (xi[rows] - centre) / scale)
        solution = yield from _solve(program, n)
        if solution is None:
            return None
        if solution[-1] <= _NO_MARGIN:
            return False
        for block in blocks:
            potentials[block] = s[block] * weighted_sums(solution[:-1] / scale, xi[block] - centre)
            yield
        rows = np.flatnonzero((potentials <= _NO_MARGIN) & unused)
        if len(rows) > n + 50:
            rows = rows[np.argpartition(potentials[rows], n + 50)[: n + 50]]
    return True if potentials.min() > 0 else None


def _program(n: int) -> Any:
    """The variables are w and then t."""
    import highspy

    program: Any = highspy.Highs()
    program.setOptionValue("output_flag", False)
    program.setOptionValue("threads", 1)
    program.setOptionValue("presolve", "off")
    program.setOptionValue("primal_feasibility_tolerance", _NO_MARGIN)
    program.setOptionValue("dual_feasibility_tolerance", _NO_MARGIN)
    program.setOptionValue("small_matrix_value", 1e-12)
    program.addVars(n + 1, np.full(n + 1, -1.0), np.ones(n + 1))
    program.changeColCost(n, -1.0)
    return program


def _require(program: Any, s_xi: Floats) -> None:
    """Add S·w·ξ − t ≥ 0 for each row."""
    matrix = np.column_stack([s_xi, np.full(len(s_xi), -1.0)])
    count, width = matrix.shape
    starts, columns = np.arange(count) * width, np.tile(np.arange(width), count)
    bounds = np.zeros(count), np.full(count, np.inf)
    program.addRows(count, *bounds, matrix.size, starts, columns, matrix.ravel())


def _solve(program: Any, n: int) -> Work[Floats | None]:
    """The solver works in a thread, in stretches short enough to be abandoned."""
    import highspy

    program.setOptionValue("simplex_iteration_limit", max(300, 20_000_000 // n**2))
    for _ in range(10 * n):  # far more than it takes, so that this ends whatever happens
        stretch = _solvers.submit(program.run)
        while wait([stretch], timeout=0.005).not_done:
            yield
        if program.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
            break
    solved = program.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return np.array(program.getSolution().col_value) if solved else None
