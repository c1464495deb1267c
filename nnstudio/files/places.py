"""The studio's own files: how to know a saved run, and where unnamed ones are kept."""

from contextlib import suppress
from pathlib import Path

RUN_SUFFIX = ".nnrun"
RUN_INDEX = "run.json"  # the first member of its archive
LESSON_SUFFIX = ".toml"


def is_saved_run(path: Path) -> bool:
    """By its name or, since --save-run takes any name, by its first bytes."""
    if path.suffix.lower() == RUN_SUFFIX or not path.is_file():
        return path.suffix.lower() == RUN_SUFFIX
    with suppress(OSError), path.open("rb") as file:
        start = file.read(64)
        return start.startswith(b"PK") and start[30:].startswith(RUN_INDEX.encode())
    return False


def data_folder() -> Path:
    """The user's folder for autosaves, rescued runs and the log. It may not exist yet."""
    from platformdirs import user_data_path

    return user_data_path("nnstudio", appauthor=False)
