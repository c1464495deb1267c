"""Declare a setting once. Its flag, form field, tooltip, checks and saved form follow from that."""

from dataclasses import dataclass
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nnstudio.errors import InputError


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    live: bool = False,
    advanced: bool = False,
    **limits: Any,
) -> Any:
    """Declare a field of a `Settings` class.

    A `live` setting may change while training goes on; any other starts the run afresh. An
    `advanced` one is folded away in the window. `limits` are pydantic's: `ge`, `lt` and so on.
    """
    extra: dict[str, Any] = {"live": live, "advanced": advanced}
    return Field(default, title=label, description=help, json_schema_extra=extra, **limits)


@dataclass(frozen=True)
class Declaration:
    """What a form or a flag needs to know about one setting."""

    name: str
    label: str
    help: str
    default: Any
    kind: type  # of the value or, if there are `many`, of each value
    many: bool
    choices: tuple[Any, ...]
    live: bool
    advanced: bool

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


class Settings(BaseModel):
    """A frozen, validated set of choices."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def make(cls, **values: Any) -> Self:
        """Build settings from a user's values, or say in one sentence which is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem["msg"].removeprefix("Value error, ")
            if not problem["loc"]:
                raise InputError(cause) from None
            name = str(problem["loc"][0])
            if name not in cls.model_fields:
                raise InputError(f"There is no setting called {name!r}.") from None
            declared = cls.declarations()[name]
            cause = cause.removeprefix("Input ").removeprefix("Tuple ")
            raise InputError(
                f"{declared.label} ({declared.flag}) {cause}; got {problem['input']!r}."
            ) from None

    def change(self, **values: Any) -> Self:
        """A copy with some values replaced, checked again."""
        return self.make(**(self.model_dump() | values))

    def differences(self, other: Self) -> dict[str, Any]:
        """Our values for the settings in which `other` differs."""
        return {name: value for name, value in self if getattr(other, name) != value}

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        """Every setting, in the order declared."""
        found = {}
        for name, field in cls.model_fields.items():
            kind: Any = field.annotation
            many = get_origin(kind) is tuple
            if many:
                kind = get_args(kind)[0]
            choices = get_args(kind) if get_origin(kind) is Literal else ()
            if choices:
                kind = type(choices[0])
            kind = getattr(kind, "__origin__", kind)  # the int of Annotated[int, limits]
            extra: Any = field.json_schema_extra
            label, help = str(field.title), str(field.description)
            found[name] = Declaration(
                name, label, help, field.default, kind, many, choices, **extra
            )
        return found


class Seeded(Settings):
    """Settings of something random."""

    seed: int = setting(
        0,
        "Seed",
        "Fixes every random choice, so that the same seed repeats the same run.",
        advanced=True,
        ge=0,
        lt=2**63,
    )
