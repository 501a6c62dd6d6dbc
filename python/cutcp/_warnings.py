"""The library's warnings, as Python's."""
import contextlib
import contextvars
import inspect
import re
import warnings
from collections.abc import Iterable, Iterator

_held: contextvars.ContextVar[list[str] | None] = contextvars.ContextVar("held", default=None)


def warn(message: str) -> None:
    """Gives a UserWarning that names the line of the user's own code."""
    held = _held.get()
    if held is not None:
        held.append(message)
        return
    frame, level = inspect.currentframe(), 1
    while frame and re.match(r"(cutcp|MDAnalysis)(\.|$)", frame.f_globals.get("__name__", "")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, level)


@contextlib.contextmanager
def held_back() -> Iterator[list[str]]:
    """Puts this thread's warnings into a list, in place of giving them."""
    messages: list[str] = []
    token = _held.set(messages)
    try:
        yield messages
    finally:
        _held.reset(token)


def warn_once_each(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        warn(message)
