"""The slow part of opening a lesson, for a background thread: checking it and typesetting it."""

from dataclasses import dataclass
from pathlib import Path

from nnstudio.files.lessons.checks import judge
from nnstudio.files.lessons.lesson import Lesson
from nnstudio.files.lessons.measures import measure
from nnstudio.files.lessons.mistakes import located, under
from nnstudio.files.lessons.progress import Work
from nnstudio.files.lessons.reading import read_lesson, shipped
from nnstudio.files.lessons.starting import Start, start_of
from nnstudio.gui.background import Progress
from nnstudio.gui.lessons.prose import Formulas
from nnstudio.gui.worker import load_kernels


@dataclass(frozen=True)
class Prepared:
    path: Path
    lesson: Lesson
    starts: list[Start]  # of each step
    formulas: Formulas
    following: Path | None  # the next of the shipped lessons


def prepare(path: Path, text_size: int, progress: Progress) -> Prepared:
    """A file from elsewhere also has each step's run built and measured, which finds a misspelt
    measure at once. A shipped lesson does not wait for the engine."""
    lesson, formulas, course = read_lesson(path), Formulas(text_size), shipped()
    starts = []
    for index, step in enumerate(lesson.steps):
        progress(index / len(lesson.steps))
        with located(path, index):
            starts.append(start := start_of(step))
            for key, prose in step.prose().items():
                with under(key):
                    formulas.add(prose)
            if path not in course:
                load_kernels(start.kind)
                judge(step, measure(start.run()), Work())
    later = course[course.index(path) + 1 :] if path in course else []
    return Prepared(path, lesson, starts, formulas, next(iter(later), None))
