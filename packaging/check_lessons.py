"""Open each lesson in a folder as the studio opens a student's file, and stop at a mistake."""

import sys
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from nnstudio.errors import InputError
from nnstudio.gui.lessons.preparing import prepare

TEXT_SIZE = 13


def check(folder: Path) -> None:
    titles: dict[str, str] = {}
    for path in sorted(folder.glob("*.toml")):
        title = prepare(path, TEXT_SIZE, lambda _: None).lesson.title
        if (other := titles.setdefault(title, path.name)) != path.name:
            raise InputError(f"{path.name} has the title of {other}, so they would share progress.")


if __name__ == "__main__":
    app = QGuiApplication(["check_lessons", "-platform", "offscreen"])
    try:
        check(Path(sys.argv[1]))
    except InputError as error:
        sys.exit(str(error))
