"""Flags made from settings, and settings made from flags."""

import argparse
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from nnstudio.settings import Settings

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
        options: dict[str, Any] = {"help": f"{declared.help} Default: {shown}.".replace("%", "%%")}
        if declared.kind is bool:
            options["action"] = argparse.BooleanOptionalAction
        elif declared.choices:
            options |= {"choices": declared.choices, "type": str.lower}
        else:
            options |= {"type": declared.kind, "metavar": name.upper()}
        if declared.many:
            options["nargs"] = "*"
        parser.add_argument(declared.flag, **options)


def given(args: argparse.Namespace, settings: type[Settings]) -> dict[str, Any]:
    """The values that the user typed."""
    values = {name: getattr(args, name, None) for name in settings.model_fields}
    return {name: value for name, value in values.items() if value is not None}


def read_settings(
    args: argparse.Namespace, settings: type[SettingsT], defaults: Mapping[str, Any] | None = None
) -> SettingsT:
    return settings.make(**{**(defaults or {}), **given(args, settings)})
