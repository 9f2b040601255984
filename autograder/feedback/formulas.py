"""Find the formulas in Markdown, and typeset them as HTML that needs no script, font or network.

MathJax, which JupyterLab uses too, runs here in an embedded JavaScript engine. Each formula
becomes an SVG picture, with MathML behind it for screen readers. MathML alone would not do:
Chromium draws no \\boxed, \\cancel or \\tag from it, and a phone may have no font for it.
"""

import atexit
import base64
import html
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import nh3
from py_mini_racer import JSEvalException, MiniRacer, init_mini_racer

MOST_SIGNS = 4000  # openings of formulas or code in one cell; later formulas stay text
LONGEST = 10_000  # characters; MathJax itself stops at about half of this

OPENING = re.compile(
    r"""
      ^[ ]{0,3}(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ ]{0,3}(?P=fence)|\Z)  # a code block
    | (?<!`)(?P<ticks>`+)(?!`)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)                 # code in a line
    | \\{1,2}\$ | \\`                                                             # escapes
    | (?P<opening> \$\$? | \\\\[(\[] | \\begin\{[A-Za-z]+\*?\} )
    | (?P<reference> \\(?:eq)?ref\{[^{}\n]*\} )
    """,
    re.MULTILINE | re.VERBOSE,
)
CLOSING = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
# What follows the first dollar sign of "$5 or $7", "$5 and $x$" or "5$ or 7$".
PRICES = re.compile(
    r"\d[^$\\^_]*\$\d|[\d.,]+ [^$\\^_=]*[a-z]{2}[^$\\^_=]* \$|(?<=\d\$)[^$\\^_]*\d\$"
)
QUOTED = re.compile(r"[ \t]*>")  # such a line's sign is no part of a formula
INLINE = ("$", r"\\(")

MATHJAX = files("mathjax") / "static/mathjax/es5"
COMPONENTS = "loader core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex".split()
SECONDS_EACH, SECONDS_IN_ALL = 10, 60  # what is left over is shown as it was typed
MOST_MEMORY = 300_000_000
MATHML = (
    "math menclose mfrac mi mlabeledtr mmultiscripts mn mo mover mpadded mphantom mprescripts "
    "mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none"
).split()
MATHML_ATTRIBUTES = {"display", "linethickness", "mathvariant", "notation"}
UNSEEN = "position: absolute; width: 1px; height: 1px; overflow: hidden; opacity: 0"

_one_at_a_time = threading.Lock()  # the engine remembers the macros of one list


@dataclass(frozen=True)
class Formula:
    """TeX without its delimiters, and whether it has a line of its own."""

    tex: str
    display: bool = False


def find_formulas(source: str) -> Iterator[tuple[slice, Formula]]:
    """Yield each formula that JupyterLab would see, with its place, delimiters included."""
    position = 0
    for _ in range(MOST_SIGNS):
        if not (found := OPENING.search(source, position)):
            return
        position, opening = found.end(), found["opening"]
        if found["reference"]:
            yield slice(*found.span()), Formula(found["reference"])
        if not opening or (opening == "$" and PRICES.match(source, position, position + LONGEST)):
            continue
        closing = CLOSING.get(opening) or opening.replace("begin", "end", 1)
        end = _closing_position(source, position, closing, inline=opening in INLINE)
        if end is not None:
            place = slice(found.start(), end + len(closing))
            tex = source[position:end] if opening in CLOSING else source[place]
            yield place, Formula(tex, display=opening not in INLINE)
            position = place.stop


def replace_formulas(text: str, write: Callable[[str, Formula], str]) -> str:
    """Return the text with `write(as_typed, formula)` in the place of each formula."""
    pieces, position = [], 0
    for place, formula in find_formulas(text):
        if QUOTED.match(text, text.rfind("\n", 0, place.start) + 1):
            formula = Formula(re.sub(r"\n *>", "\n", formula.tex), formula.display)
        pieces += [text[position : place.start], write(text[place], formula)]
        position = place.stop
    return "".join([*pieces, text[position:]])


def _closing_position(source: str, start: int, closing: str, inline: bool) -> int | None:
    """Return the first closing delimiter outside braces, or the first at all if a brace is open.

    A formula in a line ends with its paragraph, so that a lone dollar sign stays one.
    """
    tokens = re.compile(rf"{re.escape(closing)}|\\.|[{{}}]|\n[ \t]*\n")
    depth, first = 0, None
    for token in tokens.finditer(source, start, start + LONGEST):
        if token[0] == closing:
            if depth == 0:
                return token.start()
            first = first or token.start()
        elif token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth = max(depth - 1, 0)
        elif token[0].isspace() and (inline or first):
            break
    return first


def typeset(formulas: Iterable[Formula], patience: int = 1) -> list[str]:
    """Return the HTML of each formula. A macro holds from its definition to the end of the list.

    `patience` multiplies the time limits, which are meant for a student's text.
    """
    with _one_at_a_time:
        _engine().eval("forgetMacros()")
        deadline = time.monotonic() + patience * SECONDS_IN_ALL
        return [_drawn(formula, deadline, patience * SECONDS_EACH) for formula in formulas]


def _drawn(formula: Formula, deadline: float, seconds: float) -> str:
    if time.monotonic() > deadline:
        return _as_typed(formula, "out of time")
    # To TeX, the % of "5% of them" would begin a comment, and hide the words after it.
    tex = re.sub(r"(\\.)|%(?=[ \t]*\S)", lambda found: found[1] or r"\%", formula.tex)
    try:
        drawn = _engine().call("draw", tex, formula.display, timeout_sec=seconds)
    except JSEvalException as error:
        return _as_typed(formula, str(error).split("Error: ", 1)[-1].partition("\n")[0])
    return _as_picture(formula, **drawn)


@cache
def _engine() -> MiniRacer:
    # The code that V8 compiles is locked to some threads, and crashes others, so it compiles none.
    init_mini_racer(flags=["--single-threaded", "--jitless"], ignore_duplicate_init=True)
    # Made in Formgrader's own thread, it would wait on the event loop that waits for it.
    with ThreadPoolExecutor() as elsewhere:
        engine = elsewhere.submit(MiniRacer).result()
    atexit.register(engine.close)
    engine.set_hard_memory_limit(MOST_MEMORY)
    engine.eval("var global = globalThis;")
    scripts = [MATHJAX / f"{name}.js" for name in COMPONENTS]
    for script in (*scripts, files(__package__) / "formulas.js"):
        engine.eval(script.read_text("utf-8"))
    return engine


def _as_picture(
    formula: Formula, svg: str, mathml: str, width: float, height: float, rise: float
) -> str:
    """Whatever TeX can put into SVG does nothing inside <img>. Lengths are in ex."""
    if width < 0.1:  # it only defines macros
        return ""
    data = base64.b64encode(svg.encode(errors="replace")).decode()
    spoken = nh3.clean(mathml, tags=set(MATHML), attributes={"*": MATHML_ATTRIBUTES})
    kind = "formula display" if formula.display else "formula"
    return (
        f'<span class="{kind}" style="vertical-align: {rise:g}ex">'
        f'<span style="{UNSEEN}">{spoken}</span>'
        f'<img src="data:image/svg+xml;base64,{data}" alt="{html.escape(formula.tex)}" '
        f'aria-hidden="true" style="width: {width:g}ex; height: {height:g}ex"></span>'
    )


def _as_typed(formula: Formula, reason: str) -> str:
    title, tex = html.escape(reason), html.escape(formula.tex)
    return f'<code class="broken-formula" title="{title}">{tex}</code>'
