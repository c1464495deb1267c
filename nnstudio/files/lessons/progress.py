"""What a student has done, kept between launches and written into the report."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from nnstudio.errors import InputError
from nnstudio.files.atomic import write_bytes
from nnstudio.files.lessons.lesson import Lesson, Step
from nnstudio.files.places import data_folder
from nnstudio.files.report import Grid, Part, Section


class Work(BaseModel):
    """On one step. It holds its own words, so that a report needs no lesson file."""

    model_config = ConfigDict(frozen=True)

    done: bool = False
    reached: tuple[str, ...] = ()  # the goals, with their values
    question: str = ""
    answer: str | float | None = None
    predicted: str = ""
    outcome: str = ""
    right: bool | None = None


Lessons = dict[str, dict[str, Work]]  # by the titles of lesson and step
_FORMAT = TypeAdapter(Lessons)


class Progress:
    """The file is read afresh for each use, since another window may have added to it."""

    def __init__(self) -> None:
        self.path: Path = data_folder() / "lessons.json"
        self._unwritten: Lessons = {}

    def of(self, lesson: Lesson) -> list[Work]:
        kept = self._read().get(lesson.title, {})
        works = ((step, kept.get(step.title, Work())) for step in lesson.steps)
        return [work if _fits(work, step) else Work() for step, work in works]

    def keep(self, lesson: Lesson, index: int, work: Work) -> None:
        """If the file cannot be written, the work is still remembered until the window closes."""
        works = self.of(lesson)
        works[index] = work
        self._write(lesson, {s.title: w for s, w in zip(lesson.steps, works, strict=True)})

    def forget(self, lesson: Lesson) -> None:
        self._write(lesson, {})

    def sections(self) -> list[Section]:
        """One for each lesson that has been begun."""
        begun = {title: steps for title, steps in self._read().items() if steps}
        return [Section(f"Lesson: {title}", _parts(steps)) for title, steps in begun.items()]

    def _write(self, lesson: Lesson, steps: dict[str, Work]) -> None:
        self._unwritten[lesson.title] = steps
        write_bytes(self.path, _FORMAT.dump_json(self._read(), indent=1))
        self._unwritten = {}

    def _read(self) -> Lessons:
        try:
            try:
                return _FORMAT.validate_json(self.path.read_bytes()) | self._unwritten
            except ValidationError:  # set it aside, where somebody may yet mend it
                self.path.replace(self.path.with_suffix(".damaged"))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        return dict(self._unwritten)


def _fits(work: Work, step: Step) -> bool:
    """Not if the instructor has since changed what can be answered."""
    if not step.predict or work.answer is None:
        return work.answer is None and not (step.predict and work.done)
    if step.predict.choices:
        return work.answer in [choice.text for choice in step.predict.choices]
    return isinstance(work.answer, float)


def _parts(steps: dict[str, Work]) -> list[Part]:
    rows = [
        (
            f"{number}. {title}",
            work.done,
            work.question,
            work.predicted,
            work.outcome or "; ".join(work.reached),
            "" if work.right is None else work.right,
        )
        for number, (title, work) in enumerate(steps.items(), 1)
    ]
    done = sum(work.done for work in steps.values())
    header = ("Step", "Done", "Question", "My prediction", "The run", "Predicted right")
    return [f"{done} of {len(steps)} steps done.", Grid("", header, rows)]
