"""The one way to reach the files that are installed beside the code."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("nnstudio_resources").joinpath(*parts)))
