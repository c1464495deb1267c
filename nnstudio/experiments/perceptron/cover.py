"""Cover's count of the labellings that a perceptron can learn."""

from functools import lru_cache

import numpy as np

from nnstudio.arrays import Floats


@lru_cache(maxsize=2**14)
def separable_share(p: int, n: int) -> float:
    """P_ls = 2^(1−P) · Σ C(P−1, i) over i < N, in logarithms so that nothing overflows."""
    if p <= n:
        return 1.0
    i = np.arange(1, n)
    log_terms = np.append(0, np.log((p - i) / i).cumsum())
    share = np.exp(log_terms + (1 - p) * np.log(2)).sum()
    return min(1.0, float(f"{share:.10g}"))  # the further digits are rounding


@lru_cache(maxsize=64)
def curve(n: int, bias: bool, low: float, high: float) -> tuple[Floats, Floats]:
    """α and P_ls from one load to another, in most detail around the drop at α = 2."""
    drop = np.clip(2 + np.linspace(-8, 8, 41) / np.sqrt(n), low, high)
    counts = np.unique(np.rint(np.append(np.linspace(low, high, 40), drop) * n).astype(int))
    return counts / n, np.array([separable_share(p, n + bias) for p in counts.tolist()])
