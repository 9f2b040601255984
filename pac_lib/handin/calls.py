"""Notice, in the fresh kernel, an answer that calls what its exercise rules out."""

import inspect
import re
from contextlib import ExitStack
from itertools import takewhile
from types import CodeType, FrameType
from typing import Any

from pac_lib.handin.cells import Cell
from pac_lib.selfcheck.library import is_ruled_out, library_calls, library_name

REPORT = "application/vnd.pac.calls+json"

Rule = tuple[str, list[str], list[str]]  # an answer's grade id, its functions, and the patterns

_found: dict[str, str] = {}  # by grade id, what the answer called
_watching = ExitStack()  # it is entered in one cell and left in another


def ruled_out(cell: Cell) -> Rule | None:
    """What an answer may not call. None unless the cell is an automatically graded answer."""
    if not (cell.is_answer and cell.kind == "code") or cell.nbgrader.get("grade"):
        return None
    functions = [cell.grade_id, *re.findall(r"^def (\w+)", cell.source, re.MULTILINE)]
    patterns = cell.metadata.get("pac", {}).get("ruled_out")
    if patterns is None:  # an older assignment has them only in its text
        sentence = cell.question.partition("*Do not call*")[2]
        names = [name.rpartition(".")[2] for name in re.findall(r"`([\w.]+)`", sentence)]
        patterns = []
        for name in names:
            patterns += [name, f"*.{name}", f"{name}.*"]  # a function, a method or a class
    return cell.grade_id, functions, patterns


def watch(rules: list[Rule], namespace: dict[str, Any]) -> None:
    """Until `report`, note the ruled-out calls that are made from within an answer."""
    answers = {}
    for grade_id, names, patterns in rules:
        for name in names:
            function: Any = namespace.get(name)
            function = inspect.unwrap(function)
            code = getattr(function, "__code__", None)
            if not isinstance(code, CodeType):
                continue
            if called := library_name(function.__module__, code):  # as in `erm = pac_lib.erm`
                _note(grade_id, patterns, called)
            else:
                answers[_function(code)] = grade_id, patterns

    def counts(called: str, frame: FrameType) -> bool:
        noted = False
        for caller in _callers(frame):
            rule = answers.get(_function(caller.f_code))
            if rule and not _is_argument(frame.f_code, caller):
                noted |= _note(*rule, called)
        return noted

    _watching.enter_context(library_calls(counts))


def report() -> None:
    """Stop watching, and send the noted calls out of the kernel as a cell's output."""
    from IPython.display import display

    _watching.close()
    display({REPORT: _found}, raw=True)


def _note(grade_id: str, patterns: list[str], called: str) -> bool:
    """Keep a call for the report if it is ruled out, and return whether it is."""
    if not is_ruled_out(called, patterns):
        return False
    library, _, function = called.partition(".")
    ours = f"pac_lib's {function.partition('.__')[0]}"
    _found.setdefault(grade_id, "scikit-learn" if library == "sklearn" else ours)
    return True


def _function(code: CodeType) -> tuple[str, str]:
    """The cell and the name of the outermost function that this code is part of."""
    return code.co_filename, code.co_qualname.partition(".")[0]


def _callers(frame: FrameType) -> list[FrameType]:
    """The frames that led to this call, from the nearest up to the self-check's own code.

    They stop there because a function that the self-check defines may use the library.
    """
    callers = []
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
        callers.append(frame)
    self_check = frame.f_code.co_filename
    return list(takewhile(lambda caller: caller.f_code.co_filename != self_check, callers))


def _is_argument(code: CodeType, caller: FrameType) -> bool:
    """Whether the caller was handed this function. An answer may call a learner it is given."""
    given = inspect.getargvalues(caller)
    return any(getattr(given.locals.get(name), "__code__", None) is code for name in given.args)
