"""Run a rebuilt notebook and judge its exercises. A fault costs only the code that caused it.

A test that fails is rerun with only the statements that it depends on. What still fails goes to a
person if the cause may lie outside the exercise's own function.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_output

from autograder.checks.exercise import Verdict
from autograder.core.notebooks import is_answer, is_test, metadata
from autograder.engine.kernel import CELL_SECONDS, SELF_CHECK_SECONDS, Reply, Session
from autograder.engine.outputs import error_output, errors_in
from autograder.engine.sandbox import OUT_OF_TIME, Sandbox
from autograder.engine.statements import Kind, Program, Step, compiles, statements, used_names

TOO_SLOW, MOST_ALTERNATIVES = "too slow", 3
UNDEFINED = re.compile(r"^NameError: name '(\w+)' is not defined")
OWN_ERRORS = ("SyntaxError", "IndentationError", "TabError", "NotImplementedError")
PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
# A package, a file, the network, or a name or an option that another version of a library has.
LACKING = re.compile(
    r"^(ModuleNotFound|Import|FileNotFound|Permission|OS|URL|Connection|Usage)Error"
    r"|^AttributeError: (module |`np\.|'int' object has no attribute 'is_integer')"
    r"|^TypeError: .*(unexpected keyword argument|invalid keyword|takes no keyword arguments)"
)
# What Python 3.12 to 3.14 added: quotes, backslashes and line breaks inside an f-string's braces,
# template strings, type aliases, type parameters, and `except A, B`.
NEWER_SYNTAX = re.compile(
    r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{(?:(?!\1)[^}\n])*(\1|\\|$)"""
    r"""|\b[rR]?[fF][rR]?("{3}|'{3})|[=(,] *r?tr?["']"""
    r"|^\s*type +\w+ *[\[=]|^\s*(def|class) +\w+\[|^\s*except +[\w.]+ *,",
    re.M,
)


class TestRun(NamedTuple):
    """The result of one run of a test. `error` is what the student's code raised: "Name: text"."""

    verdict: Verdict
    reply: Reply
    error: str = ""


def run_notebook(notebook: NotebookNode, sandbox: Sandbox) -> dict[str, Verdict]:
    """Fill in the notebook's outputs, and return the verdicts by grade id.

    Every check has a verdict. Any other cell with points has one only to carry a doubt.
    """
    with closing(Session(sandbox)) as session:
        run = _Run([cell for cell in notebook.cells if cell.cell_type == "code"], session)
        run.in_order()
        return run.marked_cell_doubts() | run.test_verdicts()


class _Run:
    """One run of a notebook's code cells, which are known by their numbers.

    A test is a cell with points: an exercise's hidden check, or else a plain nbgrader test.
    """

    def __init__(self, cells: list[NotebookNode], session: Session) -> None:
        self.cells, self.session, self.program = cells, session, Program(cells)
        tests = {n: metadata(cell) for n, cell in enumerate(cells) if is_test(cell)}
        known = session.sandbox.master.checks
        self.checks = {n: known[tests[n].grade_id] for n in tests if tests[n].grade_id in known}
        self.plain = [n for n in tests if tests[n].points and n not in self.checks]
        self.replies: dict[int, Reply] = {}
        self.test_runs: dict[int, TestRun] = {}

    def in_order(self) -> None:
        """Run the cells, and only then the checks, so that no cell can print the hidden inputs."""
        for number in range(len(self.cells)):
            if number in self.checks:
                self.session.save(number)
            else:
                self._run(number)
        for number, reply in self.replies.items():  # the student may have run them in another order
            for name in UNDEFINED.findall(reply.error):
                if any(step.cell != number for step in self.program.bindings.get(name, [])):
                    self._run(number)
        for number in reversed(self.checks):
            self.session.restore(number)
            self.test_runs[number] = self._test(number)

    def test_verdicts(self) -> dict[str, Verdict]:
        """Try each failed test again, and return the verdicts that count."""
        verdicts = {}
        # A plain test's output is shown to the student, so it must not follow any hidden check.
        if any(self.test_runs[number].verdict.credit < 1 for number in self.plain):
            self.session.close()
        for number in [*self.plain, *self.checks]:
            cell, result = self.cells[number], self.test_runs[number]
            verdict, reply, _ = result if result.verdict.credit == 1 else self._retry(number)
            is_check = number in self.checks
            cell.outputs = _scored_as(verdict, metadata(cell).points) if is_check else reply.outputs
            if is_check or verdict.doubt:
                verdicts[metadata(cell).grade_id] = verdict
        return verdicts

    def marked_cell_doubts(self) -> dict[str, Verdict]:
        """Warn whoever marks a code cell that the student may have seen more than it shows."""
        verdicts = {}
        for number, reply in self.replies.items():
            cell = self.cells[number]
            if is_answer(cell) and metadata(cell).get("grade") and reply.stopped:
                steps = self.program.needed(set(UNDEFINED.findall(reply.error)), number + 1)
                errors = [(e, s.cell) for s in steps for e in errors_in(self.cells[s.cell].outputs)]
                for error, where in [*errors, (reply.error, number)]:
                    if doubt := outside_cause(error, self.cells[where].source):
                        verdicts[metadata(cell).grade_id] = Verdict(0, "", "", doubt)
        return verdicts

    def _run(self, number: int) -> None:
        cell = self.cells[number]
        if number in self.plain:
            self.test_runs[number] = self._test(number)
            reply = self.test_runs[number].reply
        else:
            seconds = SELF_CHECK_SECONDS if is_test(cell) else CELL_SECONDS
            reply = self.session.run(cell.source, seconds)
        self.replies[number], cell.outputs = reply, reply.outputs
        # Later cells get the functions, imports and constants of a cell that did not finish.
        for statement in statements(cell.source) if reply.stopped and not is_test(cell) else ():
            harmless = statement.kind not in (Kind.OTHER, Kind.UNREADABLE, Kind.WILDCARD)
            if harmless and not statement.binds <= reply.bound:
                self.session.run(statement.source, SELF_CHECK_SECONDS)

    def _test(self, number: int) -> TestRun:
        """Run a test on the kernel's names as they stand."""
        exercise, source, error = self.checks.get(number), self.cells[number].source, ""
        reply = self.session.probe(exercise) if exercise else self.session.run(source)
        mistake = TOO_SLOW if reply.fault.startswith(OUT_OF_TIME) else "crashes"
        if not exercise:  # nbgrader scores such a cell by its outputs
            verdict = Verdict(0 if reply.error else 1, mistake if reply.fault else "", "")
            return TestRun(verdict, reply, reply.error)
        if reply.fault:
            hint = exercise.too_slow if mistake == TOO_SLOW else ""
            message = f"The check of {exercise.name} {reply.fault}. {hint}".strip()
            return TestRun(Verdict(0, mistake, message), reply)
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            error = ": ".join(json.loads(reply.record)["error"])  # a record may hold anything
        return TestRun(exercise.verdict(reply.record), reply, error)

    def _retry(self, number: int) -> TestRun:
        """Rerun a failed test with only what it needs. Return the better run, with any doubt."""
        exercise, best = self.checks.get(number), self.test_runs[number]
        names = {exercise.name} if exercise else used_names(self.cells[number].source)
        needed = self.program.needed(names, number)
        others, failures = self.program.others(needed), {}
        # A second try must not let a slow function through by luck.
        if best.verdict.mistake != TOO_SLOW or others:
            failures = self._run_only(needed)
            best = _better(best, self._test(number))
        if (verdict := best.verdict).credit == 1:
            return best
        if exercise and failures and best.error.startswith("NameError"):
            step, error = next(iter(failures.items()))
            undefined = ", ".join(sorted(step.statement.binds)) or "what it uses"
            message = f"The code that defines {undefined} did not run. {error[:300]}"
            verdict = Verdict(0, "cell does not run", message)
        doubt = verdict.doubt or outside_cause(best.error)
        doubt = doubt or next(self._doubts(exercise.name if exercise else "", needed, failures), "")
        for other in [step for step in others if step.statement.is_function][:MOST_ALTERNATIVES]:
            if not doubt:
                self._run_only(self.program.needed(names, number, other))
                if self._test(number).verdict.credit > verdict.credit:
                    name = min(other.statement.binds)
                    doubt = f"{name} is defined more than once, and another definition earns more"
        return best._replace(verdict=replace(verdict, doubt=doubt))

    def _run_only(self, steps: list[Step]) -> dict[Step, str]:
        """Start afresh with these steps. Return the error of each that failed."""
        self.session.forget()
        errors = {step: self.session.run(step.statement.source).error for step in steps}
        return {step: error for step, error in errors.items() if error}

    def _doubts(self, checked: str, needed: list[Step], failed: dict[Step, str]) -> Iterator[str]:
        """Yield each sign that a failure is not the fault of the student's function."""
        for step, error in failed.items():
            if cause := outside_cause(error, step.statement.source):
                yield cause
            elif not error.startswith(OWN_ERRORS):
                yield f"code that it needs did not run: {error[:200]}"
        for _, number, statement in needed:
            if statement.kind in (Kind.CONSTANT, Kind.OTHER) and self.replies[number].fault:
                yield f"it uses a variable from a cell that {self.replies[number].fault}"
            below = takewhile(lambda c: "added_by_student" in c.metadata, self.cells[number + 1 :])
            if statement.is_function and not all(compiles(cell.source) for cell in below):
                yield "a cell below its function does not compile, and may be a part of it"
        # The student's file has a plain test without its hidden part, so passing it shows nothing.
        for cell in [self.cells[n] for n, reply in self.replies.items() if reply.stopped]:
            if cell.metadata.get("passed_for_student") and checked in used_names(cell.source):
                yield "the submitted file shows its self-check as passed, but here it fails"


def outside_cause(error: str, code: str = "") -> str:
    """Return why this error, written as "Name: text", may not occur on the student's machine."""
    error = re.sub(r" \(/.*", "", error)[:200]  # a path would differ from one grading to the next
    if LACKING.search(error):
        return f"the grader ({PYTHON}) lacks something that the code needs: {error}"
    is_newer = any(NEWER_SYNTAX.search(line[:1000]) for line in code.splitlines())
    if is_newer and error.startswith("SyntaxError"):
        return f"the code may be written for a newer Python than the grader's {PYTHON}: {error}"
    return ""


def _better(first: TestRun, second: TestRun) -> TestRun:
    """Return the run that earns more or, of equals, the one that says more of the function."""
    if first.verdict.credit != second.verdict.credit:
        return max(first, second, key=lambda each: each.verdict.credit)
    return first if second.error.startswith("NameError") or not first.error else second


def _scored_as(verdict: Verdict, points: float) -> list[NotebookNode]:
    """Return the outputs that nbgrader scores as a check's credit."""
    if verdict.credit == 0:
        return [error_output("AssertionError", verdict.message)]
    message = new_output("stream", text=verdict.message + "\n")
    score = new_output("execute_result", data={"text/plain": repr(points * verdict.credit)})
    return [message] if verdict.credit == 1 else [message, score]
