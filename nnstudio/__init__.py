"""A desktop studio in which students watch neural networks learn."""

import importlib
import time
from typing import Any

__version__ = "0.1.0"

# When the process began, on the `perf_counter` clock: until here it has done nothing but compute.
STARTED = time.perf_counter() - time.process_time()

# These are in nnstudio.api, which is imported when one of them is first used.
API = (
    *("load_data", "make_data", "train", "load_run", "Training", "InputError"),
    *("predict", "Prediction", "Model", "save_model", "load_model", "export_onnx"),
)


def __getattr__(name: str) -> Any:
    if name not in API:
        raise AttributeError(f"module 'nnstudio' has no attribute {name!r}")
    return getattr(importlib.import_module("nnstudio.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *API]
