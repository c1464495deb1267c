"""The CPU's peak: a large float32 matrix product, by whichever library is fastest at it.

NumPy alone would understate it, since its BLAS leaves AVX-512 unused on some CPUs.
"""

import numpy as np

from benchmarks.workload import Workload

SIDE = 1024


def with_numpy():
    a = np.ones((SIDE, SIDE), np.float32)
    return lambda: a @ a


def with_jax():
    import jax.numpy as jnp

    a = jnp.ones((SIDE, SIDE), np.float32).block_until_ready()
    return lambda: (a @ a).block_until_ready()


CONTENDERS = {"numpy": with_numpy, "jax": with_jax}
WORKLOADS = {"peak": Workload(__doc__, CONTENDERS, lambda c: float(c[0, 0]), 0, 2 * SIDE**3)}
