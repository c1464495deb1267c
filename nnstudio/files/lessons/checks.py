"""Compare a step's goals and a student's prediction with what a run did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nnstudio.errors import InputError
from nnstudio.files.lessons.lesson import Comparison, Goal, Prediction, Step, is_number
from nnstudio.files.lessons.measures import Measures, in_words, look_up
from nnstudio.files.lessons.mistakes import under
from nnstudio.files.lessons.progress import Work


@dataclass(frozen=True)
class Reading:
    goal: Goal
    value: Any

    @property
    def met(self) -> bool:
        return self.goal.holds(self.value)

    def describe(self, when: str = "") -> str:
        """A value that the goal spells out, or that is only yes or no, would add nothing."""
        goal = self.goal
        if self.value is None or goal.equals is not None or isinstance(self.value, list):
            return goal.text
        return f"{goal.text} ({when}{in_words(self.value, goal.percent)})"


def read_goals(step: Step, measures: Measures) -> list[Reading]:
    readings = []
    for number, goal in enumerate(step.tasks, 1):
        with under(f"goals[{number}].measure"):
            readings.append(Reading(goal, _value(measures, goal.measure, [goal])))
    return readings


def outcome(prediction: Prediction, measures: Measures) -> Any:
    compared: Sequence[Comparison] = prediction.choices or [Comparison(at_least=0)]
    with under("predict.measure"):
        return _value(measures, prediction.measure, compared)


def _value(measures: Measures, name: str, comparisons: Sequence[Comparison]) -> Any:
    """Refuse a comparison that no run could ever meet."""
    value = look_up(measures, name)
    for each in comparisons if value is not None else ():
        if each.model_fields_set & {"at_least", "at_most", "above", "below"}:
            if not is_number(value):
                raise InputError(f"{name} is not a number; it is {in_words(value)}")
        elif each.model_fields_set & {"includes", "excludes"} and not isinstance(value, list):
            raise InputError(f"{name} is not a list; it is {in_words(value)}")
    return value


def judge(step: Step, measures: Measures, work: Work) -> Work:
    """The work, done if a prediction has been made where one is asked and every goal is met."""
    readings, prediction = read_goals(step, measures), step.predict
    value = prediction and outcome(prediction, measures)
    if not all(reading.met for reading in readings) or (prediction and work.answer is None):
        return work
    reached = tuple(reading.describe() for reading in readings)
    done = work.model_copy(update={"done": True, "reached": reached})
    return done.model_copy(update=_verdict(prediction, work.answer, value)) if prediction else done


def _verdict(prediction: Prediction, answer: Any, value: Any) -> dict[str, Any]:
    found = in_words(value, prediction.percent)
    if prediction.within is not None:
        slack = prediction.within * (1 + 1e-9)  # 0.75 − 0.7 is a little over 0.05
        return {"right": is_number(value) and abs(answer - value) <= slack, "outcome": found}
    true = [choice.text for choice in prediction.choices if choice.holds(value)]
    if true:
        found = true[0] + f" ({found})" * (is_number(value) and found not in true[0])
    return {"right": answer in true, "outcome": found}


def answered(prediction: Prediction, answer: str | float) -> Work:
    """`answer` is a choice's text or a number; a percentage is given as a fraction."""
    words = in_words(answer, prediction.percent)
    return Work(question=prediction.question, answer=answer, predicted=words)
