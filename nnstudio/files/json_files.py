"""Model files: JSON that is read with a size limit and written whole."""

import json
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from nnstudio.errors import InputError
from nnstudio.files.atomic import write_text

MAX_BYTES = 400_000_000
Loaded = TypeVar("Loaded")


def strict(value: Any) -> Any:
    """`value` with None for every NaN and infinity, which JSON does not have."""
    if isinstance(value, Mapping):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def save_model(path: Path, content: Mapping[str, Any]) -> None:
    write_text(path, json.dumps(content, allow_nan=False) + "\n")


def load_model(path: Path, from_dict: Callable[[Mapping[str, Any]], Loaded]) -> Loaded:
    """Read a model of any kind, given the function that checks and builds that kind."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB")
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict):
            raise InputError("it should hold a JSON object")
        return from_dict(content)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        cause = f"the JSON breaks at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        cause = "it is not JSON text"
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path} is not a usable model: {cause}.")
