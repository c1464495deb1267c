"""Progress bars, which appear only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[float], object]]:
    """A function to tell how much of `total` is done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, delay=0.5, leave=False) as bar:
        yield lambda done: bar.update(int(done) - bar.n)


@contextmanager
def reading_bar() -> Iterator[Callable[[float], object]]:
    """A function to tell what share of a file has been read."""
    with progress_bar(100, "%") as show:
        yield lambda share: show(100 * share)
