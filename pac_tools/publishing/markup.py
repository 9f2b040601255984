"""Turn Markdown into the HTML that JupyterLab makes of it, and HTML into Markdown for Quarto."""

import re
from collections.abc import Iterable, Mapping
from html import escape, unescape
from itertools import count
from typing import Any

import nh3
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, select_autoescape
from markdown_it import MarkdownIt

from autograder.feedback.formulas import Formula, find_formulas
from autograder.feedback.markdown import Placeholders

PARSER = MarkdownIt("commonmark", {"typographer": True})
PARSER.enable(["table", "strikethrough", "smartquotes"])
PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # nh3 sees to that
# Like JupyterLab, we drop scripts, frames and style sheets from a Markdown cell.
TAGS = nh3.ALLOWED_TAGS | set("address audio big font section source tfoot video".split())
ATTRIBUTES = set("align alt bgcolor class color colspan controls height href id name".split())
ATTRIBUTES |= set("open rowspan size src start style title type valign width".split())
CODE_OR_TAG = r"(?s)(?P<code><(pre|code)\b.*?</\2>|<[^>]*>)"
BARE_ADDRESS = r"\b(?P<url>https?://[^\s<]*[^\s<.,;:)”])(?![^<]*</a>)"
LABEL = re.compile(r"\\label\{(.*?)\}")
TAG = re.compile(r"\\tag\*?\{(.*?)\}")
REFERENCE = re.compile(r"\\(eq)?ref\{(.*?)\}")
NUMBERED_ROWS = re.compile(r"\\begin\{(align|alignat|flalign|gather|eqnarray)\*?\}")
LISTING = re.compile(r'<pre><code class="language-([\w+-]+)">(.*?)</code></pre>', re.S)


def to_html(text: str, numbers: Mapping[str, str] = {}) -> str:
    """The HTML of a Markdown cell. `numbers` are the lecture's `equation_numbers`."""
    hidden = Placeholders(text)

    def put_back(found: re.Match[str]) -> str:
        if formula := hidden.formulas.get(found[0]):
            return math_html(formula, numbers)
        typed = hidden.pattern.sub(lambda word: escape(hidden.typed[word[0]]), found[0])
        return f'<a href="{typed}">{typed}</a>' if found["url"] else typed

    clean = nh3.clean(
        PARSER.render(hidden.text),
        tags=TAGS,
        attributes={"*": ATTRIBUTES},
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"attachment", "data"},
        link_rel=None,
    )
    return re.sub(f"{CODE_OR_TAG}|{hidden.pattern.pattern}|{BARE_ADDRESS}", put_back, clean)


def math_html(formula: Formula, numbers: Mapping[str, str] = {}) -> str:
    """The element in which MathJax finds a formula, with its labels turned into numbers."""

    def tagged(row: str) -> str:
        tags = [f"\\tag{{{numbers[label]}}}" for label in LABEL.findall(row) if label in numbers]
        return LABEL.sub(lambda _: tags.pop() if tags and not TAG.search(row) else "", row)

    def cited(found: re.Match[str]) -> str:
        number = numbers.get(found[2], "???")
        return f"\\text{{({number})}}" if found[1] else f"\\text{{{number}}}"

    tex = re.sub(r"(\\.)|%.*", r"\1", formula.tex)  # without its comments
    tex = REFERENCE.sub(cited, "\\\\".join(map(tagged, _rows(tex))))
    if formula.display and "\\\\" in tex and not re.search(r"\\(begin|substack)", tex):
        tex = f"\\displaylines{{{tex}\n}}"  # JupyterLab's MathJax breaks lines at a bare \\
    if formula.display:
        return f'<span class="math display">\\[{escape(tex)}\\]</span>'
    return f'<span class="math inline">\\({escape(tex)}\\)</span>'


def equation_numbers(texts: Iterable[str]) -> dict[str, str]:
    r"""The number of each \label that is cited: its \tag, or else the next number that is free."""
    rows = [row for text in texts for _, found in find_formulas(text) for row in _rows(found.tex)]
    cited = {label for _, label in REFERENCE.findall(" ".join(rows))}
    taken = TAG.findall(" ".join(rows))
    free = (number for number in map(str, count(1)) if number not in taken)
    return {
        label: tag[1] if (tag := TAG.search(row)) else next(free)
        for row in rows
        for label in LABEL.findall(row)
        if label in cited
    }


def _rows(tex: str) -> list[str]:
    return tex.split("\\\\") if NUMBERED_ROWS.search(tex) else [tex]


def parse(html: str) -> BeautifulSoup:
    """The tree of a piece of HTML."""
    return BeautifulSoup(f"<!---->{html}", "html.parser")  # a bare word would draw a warning


def listing(code: str) -> str:
    """Python code as HTML."""
    return f'<pre><code class="language-python">{escape(code.strip())}</code></pre>'


def raw(html: str) -> str:
    """Markdown that shows the HTML as it is, except that Quarto colours the code in it."""
    parts = LISTING.split(html)
    blocks = [_fenced("=html", parts[0])]
    for language, code, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        blocks += [_fenced(f".{language} shortcodes=false", unescape(code)), _fenced("=html", rest)]
    return "\n\n".join(blocks)


def in_line(html: str) -> str:
    """Markdown that shows the HTML within a line, such as a heading or a table's row."""
    parts = re.split(r"(<[^>]*>)", html)
    parts[::2] = [literal(unescape(text)).replace("\n", "&#10;") for text in parts[::2]]
    return "".join(parts)


def _fenced(attributes: str, text: str) -> str:
    fence = "```" + "`" * max(map(len, re.findall("`+", text)), default=0)
    return f"{fence}{{{attributes}}}\n{text.rstrip()}\n{fence}" if text.strip() else ""


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Backslashes would show in some of Quarto's titles."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", text)


def fill(template: str, **values: Any) -> str:
    """The text of a file in templates/, with the values put in."""
    environment = Environment(loader=PackageLoader(__package__), autoescape=select_autoescape())
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters |= {"literal": literal, "in_line": in_line}
    return environment.get_template(template).render(values)
