"""Flags made from settings, and settings made from flags."""

import argparse
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, TypeVar

from nnstudio.settings import Declaration, Settings

SettingsT = TypeVar("SettingsT", bound=Settings)


def add_settings(
    parser: argparse.ArgumentParser,
    settings: type[Settings],
    defaults: Mapping[str, Any] | None = None,
    skip: Collection[str] = (),
) -> None:
    """Add a flag for each setting. `defaults` only change what the help says."""
    for name, declared in settings.declarations().items():
        if name == "seed" or name in skip:  # every command has --seed
            continue
        default = (defaults or {}).get(name, declared.default)
        shown = (" ".join(map(str, default)) or "none") if declared.many else default
        help = declared.help if shown == "" else f"{declared.help} Default: {shown}."
        options: dict[str, Any] = {"help": help.replace("%", "%%")}
        if declared.kind is bool:
            options["action"] = argparse.BooleanOptionalAction
        elif declared.choices:
            options |= {"choices": declared.choices, "type": str.lower}
        else:
            options |= {"type": partial(_value, declared), "metavar": name.upper()}
        if declared.many:
            options["nargs"] = "*"
            if declared.kind is str:  # --ignore a --ignore b means both
                options["action"] = "extend"
        parser.add_argument(declared.flag, **options)


def _value(declared: Declaration, text: str) -> Any:
    """One word after a flag, or a refusal that names the likely slip."""
    try:
        return declared.kind(text)
    except ValueError:
        message = f"{text!r} is not a {'whole ' * (declared.kind is int)}number"
    if declared.name == "target":
        message += ". This is the accuracy to stop at; --target-column names the column to predict"
    elif declared.many:
        message += ". Put spaces between the values, and a file's name before the flags"
    elif "," in text and declared.kind is float:
        message += ". Write decimals with a point"
    raise argparse.ArgumentTypeError(message)


def given(args: argparse.Namespace, settings: type[Settings]) -> dict[str, Any]:
    """The values that the user typed."""
    values = {name: getattr(args, name, None) for name in settings.model_fields}
    return {name: value for name, value in values.items() if value is not None}


def read_settings(
    args: argparse.Namespace, settings: type[SettingsT], defaults: Mapping[str, Any] | None = None
) -> SettingsT:
    return settings.make(**{**(defaults or {}), **given(args, settings)})
