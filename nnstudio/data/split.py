"""Hold some rows back, to find out whether a network has learned or only memorised."""

import numpy as np
from numpy.random import Generator

from nnstudio.arrays import Ints
from nnstudio.data.dataset import Dataset


def split(data: Dataset, share: float, random: Generator) -> tuple[Ints, Ints]:
    """Training and validation rows, chosen at random, with the same share held from each class.

    Rows of one group stay together, and every class keeps something to train on.
    """
    strata = data.labels if data.schema.classes else np.zeros(len(data), dtype=int)
    group_of_row: Ints = np.arange(len(data))
    if data.groups is not None:
        _, first, group_of_row = np.unique(data.groups, return_index=True, return_inverse=True)
        strata = strata[first]

    held = np.zeros(len(strata), dtype=bool)
    owed = 0.0  # rounding is carried from class to class, so small classes are not all skipped
    for stratum in np.flatnonzero(np.bincount(strata)):
        members = np.flatnonzero(strata == stratum)
        owed += share * len(members)
        count = min(round(owed), len(members) - 1)
        owed -= round(owed)
        held[random.choice(members, count, replace=False)] = True
    return np.flatnonzero(~held[group_of_row]), np.flatnonzero(held[group_of_row])
