"""Trace the calls of pac_lib and scikit-learn, for the hand-in check and the hidden checks."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from types import CodeType, FrameType


@contextlib.contextmanager
def library_calls(
    counts: Callable[[str, FrameType], bool] = lambda name, frame: True,
) -> Iterator[dict[str, bool]]:
    """Note each library function that is entered, and whether it was called from outside.

    `counts(name, frame)` can excuse such a call. It is asked until one call of that name counts.
    """
    calls: dict[str, bool] = {}

    def trace(frame: FrameType, event: str, argument: object) -> None:
        name = library_name(frame.f_globals.get("__name__"), frame.f_code)
        if name and not calls.get(name) and not _is_importing(frame):
            calls[name] = not _is_library(frame.f_back) and counts(name, frame)

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield calls
    finally:
        sys.settrace(before)


def library_name(module: object, code: CodeType) -> str:
    """A name such as "pac_lib.FiniteClass.erm", or "" for a self-check's or a student's code."""
    package = str(module).partition(".")[0]
    if package not in ("pac_lib", "sklearn") or str(module).startswith("pac_lib.selfcheck"):
        return ""
    return f"{package}.{code.co_qualname}"


def is_ruled_out(name: str, patterns: Iterable[str]) -> bool:
    """Whether a library's function is scikit-learn's, or fits one of these patterns for pac_lib."""
    return name.startswith("sklearn.") or any(fnmatchcase(name, f"pac_lib.{p}") for p in patterns)


def _is_library(frame: FrameType | None) -> bool:
    return bool(frame and library_name(frame.f_globals.get("__name__"), frame.f_code))


def _is_importing(frame: FrameType) -> bool:
    """Whether the frame is part of an import, which runs much of a library and is no use of it."""
    return frame.f_code.co_name == "__getattr__" or any(
        each.f_code.co_filename == "<frozen importlib._bootstrap>"
        for each, _ in traceback.walk_stack(frame)
    )
