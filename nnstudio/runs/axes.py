"""The values that a sweep gives a setting: read from text, written as text, and suggested."""

import re
from contextlib import suppress
from typing import Any

from nnstudio.errors import InputError
from nnstudio.settings import Declaration, Settings


def declaration(settings: Settings, name: str) -> Declaration:
    """Find a setting by its name or its flag."""
    declared = settings.declarations()
    key = name.strip().lower().lstrip("-").replace("-", "_")
    if key == "seed":
        raise InputError("To vary the seed, give the first as --seed and the count as --seeds.")
    if key not in declared:
        names = ", ".join(other for other in declared if other != "seed")
        raise InputError(f"This experiment has no setting called {name!r}. It has: {names}.")
    return declared[key]


def read_values(settings: Settings, declared: Declaration, text: str) -> tuple[Any, ...]:
    """Commas part the values or, to leave the comma for decimals, semicolons do."""
    if ";" in text:
        words = (text.replace(",", ".") if declared.kind is float else text).split(";")
    else:
        words = text.split("," if "," in text or declared.many else None)
    typed = [_read(declared, word.strip()) for word in words if word.strip()]
    return checked_values(settings, declared, typed)


def checked_values(settings: Settings, declared: Declaration, typed: list[Any]) -> tuple[Any, ...]:
    """The values as the settings would hold them, each once."""
    if not typed:
        raise InputError(f"{declared.label} ({declared.flag}) needs at least one value to try.")
    checked = (getattr(settings.change(**{declared.name: v}), declared.name) for v in typed)
    return tuple(dict.fromkeys(checked))


def _read(declared: Declaration, word: str) -> Any:
    """It stays text, for the settings to convert or to refuse by name."""
    if declared.choices or declared.kind is not str:
        word = word.lower()
    if not declared.many:
        if declared.kind is float and len(word.split()) > 1:
            raise InputError(
                f"{declared.label} ({declared.flag}) cannot be {word!r}. Write 0.1,0.3 or, with"
                " decimal commas, 0,1;0,3."
            )
        return word
    return (
        []
        if word == "none"
        else re.split(r"[\s+x×,]+" if declared.kind is int else r"[\s+]+", word)
    )


def show(value: Any) -> str:
    """A value as `read_values` reads it."""
    if isinstance(value, tuple):
        joint = "x" if all(isinstance(part, int) for part in value) else "+"
        return joint.join(map(show, value)) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    is_short = isinstance(value, float) and float(f"{value:g}") == value
    return f"{value:g}" if is_short else str(value)


def suggest_values(settings: Settings, declared: Declaration) -> str:
    """A few values around the present one."""
    allowed: list[Any] = []
    for value in _neighbours(declared, getattr(settings, declared.name)):
        with suppress(InputError):
            allowed += read_values(settings, declared, show(value))
    return ", ".join(map(show, dict.fromkeys(allowed)))


def _neighbours(declared: Declaration, now: Any) -> list[Any]:
    if declared.choices:
        return [()] * declared.many + list(declared.choices)
    if declared.kind is bool:
        return [False, True]
    if declared.kind is int:
        if not now:
            return [now, 4, 16, 64]
        parts = now if declared.many else (now,)
        return [tuple(max(1, int(part * times)) for part in parts) for times in (0.25, 0.5, 1, 2)]
    if declared.many:
        return list(now) or [now]
    if not now:
        return [0, 0.001, 0.01, 0.1, 1]
    return [now if times == 1 else float(f"{now * times:.2g}") for times in (0.1, 0.3, 1, 3, 10)]
