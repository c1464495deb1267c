"""Committee workloads: single-example SGD in float64, with E and E_gen after every epoch.

Every contender gets the same data and starting weights. Peers get the order of their examples
free; nnstudio draws its own on the clock.
"""

from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from benchmarks.workload import OURS, Workload
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.committee.settings import CommitteeSettings
from nnstudio.runs.run import Run


@dataclass(frozen=True, eq=False)
class Job:
    settings: CommitteeSettings

    @cached_property
    def arguments(self):
        """The starting weights, ξ, τ, and the example for each step of each epoch."""
        s, start = self.settings, CommitteeExperiment(self.settings).snapshot()
        order = np.random.default_rng(0).integers(s.p, size=(s.epochs, s.p), dtype=np.int32)
        return start.student.w, start.problem.xi[:, : s.n].copy(), start.problem.tau, order


def ours(job: Job):
    run = Run(CommitteeExperiment(job.settings))

    def train():
        run.finish()
        return run.experiment.snapshot().mean_errors

    return train


@cache
def _jax_trainer(p: int, eta: float):
    import jax
    import jax.numpy as jnp

    @jax.jit
    def train(w, xi, tau, order):
        def step(w, mu):
            a = jnp.tanh(w @ xi[mu])
            return w - jnp.outer(eta * (a.sum() - tau[mu]) * (1 - a * a), xi[mu]), None

        def epoch(w, examples):
            w = jax.lax.scan(step, w, examples)[0]
            e = 0.5 * (jnp.tanh(xi @ w.T).sum(axis=1) - tau) ** 2
            return w, jnp.stack([e[:p].mean(), e[p:].mean()])

        return jax.lax.scan(epoch, w, order)

    return train


def with_jax(job: Job):
    import jax

    jax.config.update("jax_enable_x64", True)
    train = _jax_trainer(job.settings.p, job.settings.eta)
    arguments = jax.block_until_ready(jax.device_put(job.arguments))
    return lambda: np.asarray(jax.block_until_ready(train(*arguments))[1])[-1]


def with_numpy(job: Job):
    (start, xi, tau, order), p, eta = job.arguments, job.settings.p, job.settings.eta

    def train():
        w, curves = start.copy(), []
        for examples in order.tolist():
            for mu in examples:
                a = np.tanh(w @ xi[mu])
                w -= (eta * (a.sum() - tau[mu]) * (1 - a * a))[:, None] * xi[mu]
            e = 0.5 * (np.tanh(xi @ w.T).sum(axis=1) - tau) ** 2
            curves.append((e[:p].mean(), e[p:].mean()))
        return curves[-1]

    return train


def workload(tolerance: float, **settings) -> Workload:
    job = Job(CommitteeSettings(q=100, noise=0.1, **settings))
    s, contenders = job.settings, {OURS: ours, "jax": with_jax, "numpy": with_numpy}
    description = f"committee machine, N = {s.n}, K = {s.k}, P = {s.p:,}, {s.epochs} epochs"
    partials = {name: partial(contender, job) for name, contender in contenders.items()}
    return Workload(description, partials, lambda errors: float(errors[0]), tolerance)


WORKLOADS = {
    "committee-50": workload(0.002, n=50, k=2, teacher_k=2, p=2000, eta=0.01, epochs=100),
    "committee-500": workload(0.005, n=500, k=4, teacher_k=4, p=2000, eta=0.0005, epochs=100),
}
