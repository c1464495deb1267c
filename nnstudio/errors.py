"""The one exception that users see."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)


class InputError(Exception):
    """Something the user gave us cannot be used. The message names the place and the cause."""


def validated(shape: type[Shape], content: Any) -> Shape:
    """Check what was read from a file. The error's message continues a sentence about the file."""
    try:
        return shape.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in problem["loc"])
        cause = "is missing" if problem["type"] == "missing" else problem["msg"]
        cause = cause.removeprefix("Input ").removeprefix("List ").removeprefix("Value error, ")
        raise InputError(f"{path.lstrip('.') or 'it'} {cause}") from None
