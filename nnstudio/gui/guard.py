"""Keep an exception in a method that Qt calls from taking the program down with it."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., None])


def guarded(method: Method) -> Method:
    """Hand any exception to `sys.excepthook`. PySide can crash on one that escapes from `paint`."""

    @wraps(method)
    def call(*arguments: Any) -> None:
        try:
            method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return cast(Method, call)
