"""What a lesson file holds. docs/lessons.md describes each key."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from nnstudio.files.lessons.prose import paragraphs


def _checked_prose(text: str) -> str:
    if re.search(r"[\b\f\r]|\t(?=[a-z])", text):  # what TOML makes of "\beta", "\frac" and "\tau"
        raise ValueError("has lost a backslash. Put text with formulas in '''single quotes'''")
    paragraphs(text)
    return text


Prose = Annotated[str, Field(max_length=5000), AfterValidator(_checked_prose)]
Title = Annotated[str, Field(min_length=1, max_length=80)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


class Comparison(Part):
    """A value passes if it meets every key that is given."""

    equals: Any = None
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None
    includes: Any = None
    excludes: Any = None

    @model_validator(mode="after")
    def _compares(self) -> Self:
        if not self.model_fields_set & Comparison.model_fields.keys():
            raise ValueError(f"needs one of {', '.join(Comparison.model_fields)}")
        return self

    def holds(self, value: Any) -> bool:
        """What has not been measured, such as the loss of a run that blew up, meets nothing."""
        number = value if is_number(value) else math.nan
        is_list = isinstance(value, list)
        return (
            (self.equals is None or _same(value, self.equals))
            and (self.at_least is None or number >= self.at_least)
            and (self.at_most is None or number <= self.at_most)
            and (self.above is None or number > self.above)
            and (self.below is None or number < self.below)
            and (self.includes is None or (is_list and self.includes in value))
            and (self.excludes is None or (is_list and self.excludes not in value))
        )


def _same(value: Any, wanted: Any) -> bool:
    if is_number(value) and is_number(wanted):
        return math.isclose(value, wanted, rel_tol=1e-6)  # training is in float32
    return value == wanted


class Goal(Comparison):
    text: Title
    measure: str
    percent: bool = False


class Option(Comparison):
    text: str = Field(min_length=1, max_length=40)  # one line of the panel


class Prediction(Part):
    question: Prose = Field(min_length=1)
    measure: str
    percent: bool = False
    within: float | None = Field(None, ge=0)
    choices: list[Option] = Field([], max_length=8)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if (self.within is None) == (not self.choices):
            raise ValueError("needs either within, for a number, or choices")
        if len({choice.text for choice in self.choices}) < len(self.choices):
            raise ValueError("has two choices with the same text")
        return self


class Setup(Part):
    """How a page is prepared. At the top of a file, these are the defaults of its steps."""

    page: str = ""
    data: str = ""
    points: int | None = None
    noise: float | None = None
    preset: str = ""
    settings: dict[str, Any] = {}
    weights: list[Any] | None = None
    biases: list[Any] | float | None = None
    controls: list[str] = []
    speed: Literal["slow", "normal", "fast", "flat out"] = "normal"
    tool: Literal["none", "timeline", "compare", "worksheet", "inside", "doctor"] = "none"
    example: int = Field(1, ge=1, le=10**9)


FINISHED = Goal(text="Train to the end", measure="finished", equals=True)


class Step(Setup):
    title: Title
    text: Prose
    goals: list[Goal] = Field([], max_length=8)
    predict: Prediction | None = None
    explanation: Prose = ""

    @property
    def tasks(self) -> list[Goal]:
        """Without goals, a prediction is judged at the end of the run."""
        return self.goals or ([FINISHED] if self.predict else [])

    def prose(self) -> dict[str, str]:
        """Each text that may hold formulas, by its key."""
        question = {"predict.question": self.predict.question} if self.predict else {}
        return {"text": self.text, **question, "explanation": self.explanation}


class Lesson(Setup):
    title: Title
    steps: list[Step] = Field(alias="step", min_length=1, max_length=50)

    @field_validator("steps")
    @classmethod
    def _inherit(cls, steps: list[Step], info: Any) -> list[Step]:
        """A step on the lesson's page takes what it does not set itself from the lesson."""
        shared = {key: value for key, value in info.data.items() if key in Setup.model_fields}

        def completed(step: Step) -> Step:
            if step.page not in ("", shared.get("page")):
                return step
            missing = {k: v for k, v in shared.items() if k not in step.model_fields_set}
            settings = shared.get("settings", {}) | step.settings
            return step.model_copy(update=missing | {"settings": settings})

        return [completed(step) for step in steps]
