"""Where the studio keeps files of its own."""

from pathlib import Path

RUN_SUFFIX = ".nnrun"


def data_folder() -> Path:
    """The user's folder for autosaves, rescued runs and the log. It may not exist yet."""
    from platformdirs import user_data_path

    return user_data_path("nnstudio", appauthor=False)
