"""A run's curves, in bounded memory."""

import numpy as np

from nnstudio.arrays import Floats

CAPACITY = 2**17


class History:
    """Rows of figures whose first column counts steps.

    Every step is kept until there are CAPACITY of them, then every second step, then every
    fourth, and so on. A row that `rows` has handed out is never written again.
    """

    def __init__(self, columns: tuple[str, ...]) -> None:
        self.columns = columns
        self.reset(np.empty((0, len(columns))))

    def reset(self, rows: Floats) -> None:
        """Start again from the given rows, as `complete` returned them."""
        self._store = np.empty((CAPACITY + 1, len(self.columns)))
        self._count, self._stride = 0, 1
        self.latest = rows[:0]
        self.extend(rows)

    def extend(self, rows: Floats) -> None:
        if not len(rows):
            return
        self.latest = rows[-1:].copy()
        if rows[-1, 0] > CAPACITY * self._stride:
            while rows[-1, 0] > CAPACITY * self._stride:
                self._stride *= 2
            rows = np.concatenate([self.rows, rows])
            self._store, self._count = np.empty_like(self._store), 0
        if rows[-1, 0] - rows[0, 0] == len(rows) - 1:  # no gaps, so there is no need to search
            kept = rows[-int(rows[0, 0]) % self._stride :: self._stride]
        else:
            kept = rows[rows[:, 0] % self._stride == 0]
        self._store[self._count : self._count + len(kept)] = kept
        self._count += len(kept)

    @property
    def rows(self) -> Floats:
        """The kept rows, without copying."""
        return self._store[: self._count]

    def complete(self) -> Floats:
        """The kept rows, ending with the latest even if it falls between two of them."""
        if len(self.latest) and self.latest[0, 0] % self._stride:
            return np.concatenate([self.rows, self.latest])
        return self.rows
