"""Find lesson files and read them."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nnstudio.errors import InputError
from nnstudio.files.lessons.lesson import Goal, Lesson, Option, Prediction, Step
from nnstudio.files.lessons.mistakes import Mistake, located, unknown
from nnstudio.files.places import LESSON_SUFFIX
from nnstudio.resources import resource

MAX_BYTES = 1_000_000
_TABLES: dict[str, Any] = {"step": Step, "goals": Goal, "predict": Prediction, "choices": Option}


def shipped() -> list[Path]:
    """The lessons that come with the studio, by name, with 2 before 10."""

    def order(path: Path) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(9), path.name.lower())

    files = (path for path in resource("lessons").iterdir() if not path.name.startswith("."))
    return sorted((path for path in files if path.suffix.lower() == LESSON_SUFFIX), key=order)


def read_lesson(path: Path) -> Lesson:
    """Check its keys and their types. Whether its setups work is left to `starting`."""
    with located(path):
        content = _parse(path)
    try:
        lesson = Lesson.model_validate(content)
    except ValidationError as error:
        # A misspelt key also leaves one missing, and it is the misspelling that needs naming.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        keys = problem["loc"]
        step = int(keys[1]) if keys[0] == "step" and len(keys) > 1 else None
        with located(path, step):
            raise _mistake(keys if step is None else keys[2:], problem) from None
    titles = [step.title for step in lesson.steps]
    for index, title in enumerate(titles):
        if (first := titles.index(title)) < index:  # progress is kept by title
            with located(path, index):
                raise Mistake("title", f"is also that of step {first + 1}")
    return lesson


def _parse(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB")
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it with that encoding") from None
    except (ValueError, RecursionError) as error:
        hint = ". Put text with formulas in '''single quotes'''" * ("'\\'" in str(error))
        raise InputError(f"it is not valid TOML: {error}{hint}") from None


def _mistake(keys: tuple[Any, ...], problem: Any) -> InputError:
    if keys[:1] == ("biases",):  # what follows names a member of its union
        keys = keys[:1]
    key = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in keys).lstrip(".")
    cause = re.sub(r"^(Value error, |(Input|List|String) )", "", problem["msg"])
    if problem["type"] == "missing":
        cause = "is missing"
    elif problem["type"] == "model_type":
        cause = "should be a table"
    elif problem["type"] == "extra_forbidden":
        tables = [Lesson, *(_TABLES[k] for k in problem["loc"][:-1] if k in _TABLES)]
        cause = unknown(keys[-1], [f.alias or name for name, f in tables[-1].model_fields.items()])
    return Mistake(key, cause) if key else InputError(cause)
