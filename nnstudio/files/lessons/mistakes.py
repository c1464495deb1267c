"""A mistake in a lesson, and its place."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from nnstudio.errors import InputError


class Mistake(InputError):
    """Raised where only the key is known. `located` adds the file and the step."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}")


@contextmanager
def located(path: Path, step: int | None = None) -> Iterator[None]:
    """`step` counts from 0."""
    try:
        yield
    except InputError as error:
        place = path.name if step is None else f"{path.name}, step {step + 1}"
        joint = "," if isinstance(error, Mistake) else ":"
        raise InputError(f"{place}{joint} {str(error).rstrip('.')}.") from None


@contextmanager
def under(key: str) -> Iterator[None]:
    """Blame this key for whatever is refused."""
    try:
        yield
    except InputError as error:
        raise Mistake(key, str(error)) from None


def unknown(name: str, known: Collection[str]) -> str:
    if close := get_close_matches(name, list(known), 1):
        return f"{name!r} is unknown. The nearest is {close[0]!r}"
    return f"{name!r} is unknown. " + (
        f"There are: {', '.join(known)}" if known else "Leave it out"
    )
