"""Split code cells into their top-level statements, and tell which of them a function needs.

Nothing is run here. A cell may hold IPython's magics, and parts that this Python cannot parse.
"""

import ast
import builtins
import re
import symtable
import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from autograder.core.notebooks import is_test

LONGEST_PARSED = 200_000  # characters; a syntax tree takes a hundred times the memory of its text
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*|^%time +(?=\w+ *=)", re.M)
# Any decorators, one line, and then every line that cannot begin a statement of its own.
TOP_LEVEL_PART = re.compile(r"(?:@.*\n)*.*(?:\n(?:(?:else|elif|except|finally)\b|(?![\w@%!])).*)*")
BINDING = re.compile(r"^(?:def|class) +(\w+)|^(\w+) *=(?!=)", re.M)
NOT_PYTHON = (SyntaxError, ValueError, RuntimeError, MemoryError)
PARSING = threading.Lock()  # neither Python 3.11's parser nor `catch_warnings` suits threads


class Kind(Enum):
    """The sorts of statement that grading tells apart."""

    DEFINITION = auto()  # def or class
    LAMBDA = auto()
    IMPORT = auto()
    CONSTANT = auto()  # an assignment that calls nothing
    WILDCARD = auto()  # may bind any name, as `import *` and `%run` do
    UNREADABLE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Statement:
    """One top-level statement of a cell.

    `meaning` is the same for two statements that differ only in layout and comments.
    `uses` holds global names, also those inside a function's body. `arguments` is how many
    positional ones a function can take, and is empty for anything else.
    """

    source: str
    meaning: str
    kind: Kind
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    arguments: range = range(0)

    @property
    def is_function(self) -> bool:
        return self.kind in (Kind.DEFINITION, Kind.LAMBDA)


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...]:
    source = WRAPPING_MAGIC.sub("", source.replace("\r", "\n"))
    if len(source) > LONGEST_PARSED:
        return (_unreadable(source),)
    with PARSING, warnings.catch_warnings(action="ignore"):
        if (whole := _parse(source)) is not None:
            return tuple(whole)
        parts = filter(None, map(str.strip, TOP_LEVEL_PART.findall(source)))  # some may parse
        return tuple(s for part in parts for s in _parse(part) or [_unreadable(part)])


def definition(source: str, name: str) -> Statement | None:
    """Return the cell's last `def` or lambda of this name, even if it does not parse."""
    return next((s for s in statements(source)[::-1] if s.is_function and name in s.binds), None)


@lru_cache(maxsize=512)
def compiles(source: str) -> bool:
    """Whether IPython could begin to run this cell. Parsing alone accepts a stray `return`."""
    with PARSING, warnings.catch_warnings(action="ignore"), suppress(*NOT_PYTHON):
        if len(source) <= LONGEST_PARSED:
            python = TransformerManager().transform_cell(source)
            return bool(compile(python, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))
    return False


def bound_names(source: str) -> set[str]:
    return {name for statement in statements(source) for name in statement.binds}


def used_names(source: str) -> set[str]:
    return {name for statement in statements(source) for name in statement.uses}


def _parse(source: str) -> list[Statement] | None:
    source = re.sub(r"\A\s*\n", "", source).rstrip() + "\n"
    with suppress(*NOT_PYTHON):
        python = TransformerManager().transform_cell(source)
        nodes = ast.parse(python).body
        if python.count("\n") != source.count("\n"):  # a magic that takes up several lines
            source = python
        return list(map(_statement, nodes, _texts(nodes, source.split("\n"))))
    return None


def _texts(nodes: list[ast.stmt], lines: list[str]) -> list[str]:
    """Return each statement as it was typed, with the comments above it."""
    ends = [node.end_lineno or node.lineno for node in nodes]
    if any(node.lineno == end for node, end in zip(nodes[1:], ends, strict=False)):
        return list(map(ast.unparse, nodes))  # a semicolon joins two on one line
    return ["\n".join(lines[start:end]).strip("\n") for start, end in pairwise([0, *ends])]


def _unreadable(source: str) -> Statement:
    names = frozenset(defined or assigned for defined, assigned in BINDING.findall(source))
    if re.search(r"^(def +\w|\w+ *= *lambda\b)", source, re.M):
        return Statement(source, source, Kind.DEFINITION, names, arguments=range(256))
    return Statement(source, source, Kind.UNREADABLE, names)


def _statement(node: ast.stmt, source: str) -> Statement:
    meaning = ast.unparse(node)
    table = symtable.symtable(meaning, "<cell>", "exec")
    binds = [s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()]
    return Statement(source, meaning, _kind(node), frozenset(binds), _uses(table), _arguments(node))


def _uses(table: symtable.SymbolTable) -> frozenset[str]:
    """Return the global names that some code reads, also inside its functions and classes."""
    symbols = [s for s in table.get_symbols() if table.get_type() == "module" or s.is_global()]
    own = frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced())
    return own.union(*map(_uses, table.get_children()))


def _kind(node: ast.stmt) -> Kind:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return Kind.DEFINITION
        case ast.Assign(value=ast.Lambda()):
            return Kind.LAMBDA
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return Kind.WILDCARD
        case ast.Import() | ast.ImportFrom():
            return Kind.IMPORT
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant(magic), *_])):
            return Kind.WILDCARD if magic in ("run", "pylab", "aimport", "store") else Kind.OTHER
        case ast.Assign() | ast.AnnAssign():
            if not any(isinstance(part, ast.Call) for part in ast.walk(node)):
                return Kind.CONSTANT
    return Kind.OTHER


def _arguments(node: ast.stmt) -> range:
    match node:
        case ast.FunctionDef(args=args) | ast.Assign(value=ast.Lambda(args=args)):
            named = len(args.posonlyargs) + len(args.args)
            return range(named - len(args.defaults), 256 if args.vararg else named + 1)
    return range(0)


class Step(NamedTuple):
    """One statement, with its place in the notebook."""

    position: int  # among all the notebook's statements
    cell: int
    statement: Statement


class Program:
    """The statements of a notebook's code cells. Tests are left out, with what they define."""

    def __init__(self, cells: list[NotebookNode]) -> None:
        self.steps: list[Step] = []
        self.bindings: dict[str, list[Step]] = {}
        for number, cell in enumerate(cells):
            for statement in () if is_test(cell) else statements(cell.source):
                self.steps.append(Step(len(self.steps), number, statement))
                for name in statement.binds:
                    self.bindings.setdefault(name, []).append(self.steps[-1])

    def needed(self, names: set[str], cell: int, alternative: Step | None = None) -> list[Step]:
        """Return, imports first, the steps behind the names that this cell uses.

        An `alternative` definition takes the place of the one that counts.
        """
        here = sum(step.cell < cell for step in self.steps)
        chosen: set[Step] = set()
        wanted = [(name, here) for name in names]
        while wanted:
            name, position = wanted.pop()
            sources = self._sources(name, position)
            if alternative and name in alternative.statement.binds:
                sources = {alternative}
            for step in sources - chosen:
                # A function looks its names up when it is called, other code at once.
                looks_at = here if step.statement.is_function else step.position
                wanted += [(used, looks_at) for used in step.statement.uses]
            chosen |= sources
        imports = (Kind.IMPORT, Kind.WILDCARD)
        return sorted(chosen, key=lambda step: (step.statement.kind not in imports, step.position))

    def others(self, needed: list[Step]) -> list[Step]:
        """Return the other steps that bind what these define, the latest first."""
        own = [step.statement for step in needed if step.statement.kind is not Kind.IMPORT]
        steps = {step for each in own for name in each.binds for step in self.bindings[name]}
        return sorted(steps - set(needed), reverse=True)

    def _sources(self, name: str, position: int) -> set[Step]:
        """Return the steps that give a name the value that was meant at a position.

        A `def` or an import is meant, rather than a variable that takes its name. Of several, the
        last one above counts, or else the first one below.
        """
        steps = self.bindings.get(name, [])
        defined = [s for s in steps if s.statement.kind is Kind.DEFINITION]
        lasting = [s for s in steps if s.statement.kind in (Kind.LAMBDA, Kind.IMPORT)]
        if hasattr(builtins, name) or name == "get_ipython":
            steps = []
        elif not steps:
            return {step for step in self.steps if step.statement.kind is Kind.WILDCARD}
        steps = defined or lasting or steps
        above = [step for step in steps if step.position < position]
        submodules = [s for s in lasting if s.statement.meaning.startswith(f"import {name}.")]
        return {*submodules, *(above[-1:] or steps[:1])}
