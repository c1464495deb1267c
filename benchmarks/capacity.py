"""Capacity workloads: Q_ls at ten loads, from 50 data sets each and at most 100 sweeps, in float64.

Making the data is part of the job, so every contender draws its own. The score is the mean Q_ls.
"""

from functools import cache, partial

import numpy as np

from benchmarks.workload import OURS, Workload
from nnstudio.experiments.perceptron.capacity import CapacityExperiment
from nnstudio.experiments.perceptron.settings import CapacitySettings
from nnstudio.runs.run import Run

ALPHAS = tuple(k / 4 for k in range(3, 13))
SETS, SWEEPS = 50, 100


def ours(n: int):
    settings = CapacitySettings(n=(n,), alpha=ALPHAS, sets=SETS, sweeps=SWEEPS)

    def measure():
        run = Run(CapacityExperiment(settings))
        run.finish()
        return [row["q_ls"] for row in run.experiment.report()["rows"]]

    return measure


@cache
def _jax_share():
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)

    def learns(key, p, n):
        inputs, labels = jax.random.split(key)
        s_xi = jax.random.normal(inputs, (p, n)) * jax.random.rademacher(labels, (p, 1))

        def step(w, example):
            return w + (w @ example <= 0) * example / n, None

        def sweep(state):
            w = jax.lax.scan(step, state[0], s_xi)[0]
            return w, state[1] + 1, (s_xi @ w > 0).all()

        start = jnp.zeros(n), 0, False
        return jax.lax.while_loop(lambda state: (state[1] < SWEEPS) & ~state[2], sweep, start)[2]

    @partial(jax.jit, static_argnums=(0, 1))
    def share(p, n, seed):
        keys = jax.random.split(jax.random.key(seed), SETS)
        return jax.vmap(lambda key: learns(key, p, n))(keys).mean()

    return share


def with_jax(n: int):
    import jax

    share = _jax_share()
    return lambda: jax.block_until_ready([share(round(a * n), n, k) for k, a in enumerate(ALPHAS)])


@cache
def _numba_share():
    import numba

    @numba.njit(parallel=True)
    def share(p, n):
        learned = 0
        for _ in numba.prange(SETS):
            xi = np.random.standard_normal((p, n))  # noqa: NPY002  prange has no Generator
            w = np.zeros(n)
            s = [1.0 if np.random.random() < 0.5 else -1.0 for _ in range(p)]  # noqa: NPY002
            for _sweep in range(SWEEPS):
                steps = 0
                for mu in range(p):
                    potential = 0.0
                    for i in range(n):
                        potential += w[i] * xi[mu, i]
                    if s[mu] * potential <= 0:
                        steps += 1
                        for i in range(n):
                            w[i] += s[mu] / n * xi[mu, i]
                if steps == 0:
                    learned += 1
                    break
        return learned / SETS

    return share


def with_numba(n: int):
    """The plain loops that a student would write, on every core."""
    share = _numba_share()
    return lambda: [share(round(alpha * n), n) for alpha in ALPHAS]


def with_numpy(n: int):
    random = np.random.default_rng(0)

    def share(p):
        s_xi = random.normal(size=(p, SETS, n)) * random.choice([-1.0, 1.0], (p, SETS, 1))
        w = np.zeros((SETS, n))
        for _ in range(SWEEPS):
            for examples in s_xi:
                w += (np.vecdot(w, examples) <= 0)[:, None] / n * examples
            if (learned := (np.vecdot(w, s_xi) > 0).all(axis=0)).all():
                break
        return learned.mean()

    return lambda: [share(round(alpha * n)) for alpha in ALPHAS]


def workload(n: int) -> Workload:
    contenders = {OURS: ours, "jax": with_jax, "numba": with_numba, "numpy": with_numpy}
    description = f"capacity, N = {n}, {len(ALPHAS)} loads, {SETS} data sets, {SWEEPS} sweeps"
    partials = {name: partial(contender, n) for name, contender in contenders.items()}
    return Workload(description, partials, lambda shares: float(np.mean(shares)), 0.06)


WORKLOADS = {"capacity-20": workload(20), "capacity-100": workload(100)}
