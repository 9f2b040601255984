"""Markdown looks as it did in JupyterLab, and nothing in it can act."""

import asyncio
import base64
import json
import random
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from autograder.engine.reading import read_cells
from autograder.feedback import formulas
from autograder.feedback.formulas import find_formulas
from autograder.feedback.markdown import macros_in, safe_html

ROOT = Path(__file__).parents[3]
AS_TYPED = [
    "If a<b then a miss is dearer and we say yes when eta>tau",
    "a<b>c, and i<p and q>s",
    "x<!-- y",
    "2*3*4 and 2**m + 3**m and (a+b)*(c+d)*e",
    "$5 or $7",
    "from $5.50 to $7",
    "5$ to 7$",
    "E[h](x) and [0, 1](closed)",
    "[Step]: trivial",
    "| event |\n|---|\n| P(A|B) |",
]


def shown(source, **options):
    return BeautifulSoup(safe_html(source, **options), "html.parser")


def faults(page):
    """Formulas that did not parse, and macros that MathJax shows in red because it lacks them."""
    broken = [f"{code.text}: {code['title']}" for code in page.select(".broken-formula")]
    return broken + [text.text for text in page.select("mtext") if text.text.startswith("\\")]


@pytest.mark.parametrize(
    "text",
    [
        "<script>window.acted = 1</script>",
        '<img src="x" onerror="window.acted = 1">',
        '<img src="data:image/png;base64,AA==" onerror="window.acted = 1" srcset="x">',
        '<img src="data:text/html;base64,AA==">',
        "[click](javascript:window.acted=1)",
        "[click](data:image/svg+xml;base64,AA==)",
        '<a href="$javascript:x$">x</a> <b style="color: $red; position: fixed$">y</b>',
        '<img alt="$"onerror="x$" src="data:image/png;base64,AA==">',
        "![](http://127.0.0.1:9/seen.png)",
        r"$\text{<script>window.acted = 1</script><img src=x onerror=y>}$",
        r"$\href{javascript:window.acted=1}{x} \style{position: fixed}{y} \cssId{z}{z}$",
        r'$\mmlToken{mi}[href="javascript:x"]{y}$ $"><iframe>^$',
        r"\begin{x}<iframe></iframe>\end{x}",
        "<style>body { display: none }</style>",
        '<svg onload="window.acted = 1"><script>1</script></svg>',
        '</div><p id="x" class="score" style="position: fixed; background: url(x)">x</p>',
    ],
)
def test_markup_stays_inert(text):
    page = shown(text)
    assert len(page.contents) == 1
    for tag in page.find_all():
        assert tag.name not in ("script", "style", "iframe", "svg")
        assert not {"href", "onerror", "onload", "srcset", "id"} & set(tag.attrs)
        assert tag.get("src", "data:image/").startswith("data:image/")
        assert "fixed" not in tag.get("style", "") and "url" not in tag.get("style", "")


@pytest.mark.parametrize(
    "source, says",
    [
        (r"$\frac{1}{m} < \delta$", "1m<δ"),
        (r"$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$", "a=b≤c"),
        ("\\begin{align*}\na &= b\n\\\\\n- c &= d\n\\end{align*}", "a=b−c=d"),
        ("$$\na\n=\n- b\n$$", "a=−b"),
        (r"$\begin{cases} 1 & \text{if $x$} \end{cases}$", "{1if\xa0x"),
        (r"$$\boxed{x} \tag{7}$$", "(7)x"),
        (r"$\newcommand{\e}{\varepsilon} \color{red} \e$", "ε"),
        (r"\\({n \choose k} {\rm d}\\)", "(nk)d"),
        (r"$\require{cancel} \cancel{x}$", "x"),
        (r"$\require{physics} \dd{x}$", "dx"),
        ("$5% of m$", "5%ofm"),
        ("$5 and $ 2 + m $", "2+m"),
        (r"*$a_1 * b_1 * c$*", "a1∗b1∗c"),
        ("| $|x|$ |\n|---|\n| 1 |", "|x|"),
        (r"<center>$\text{a \& b<c}$</center>", "a & b<c"),
    ],
)
def test_formulas_are_typeset(source, says):
    page = shown(source)
    assert not faults(page) and page.math.text == says
    picture = ElementTree.fromstring(base64.b64decode(page.img["src"].partition(",")[2]))
    assert picture.findall(".//{*}path")


def test_a_bare_double_backslash_breaks_the_line():
    assert len(shown(r"$$a \\ b$$").select("mtr")) == 2


def test_broken_formulas_stay_readable_and_spare_the_others():
    page = shown(r"$x^$, $\frac{1}{$, $\def\a{\a}\a$ and $y$")
    assert [code.text for code in page.select("code")] == ["x^", r"\frac{1}{", r"\def\a{\a}\a"]
    assert page.math.text == "y"


def test_formulas_past_the_time_limit_are_shown_as_typed(monkeypatch):
    monkeypatch.setattr(formulas, "SECONDS_IN_ALL", -1)
    assert shown("$too + late$").code.text == "too + late"


@pytest.mark.parametrize(
    "source, says",
    [
        (r"\$5 and \\$6", "$5 and $6"),
        ("$5\n\nand $6", "$5\nand $6"),
        ("`$a$` and `$`", "$a$ and $"),
        ("```\n$a$\n```", "$a$"),
        ("    $a$", "$a$"),
        ("if m<n and k>0", "if m<n and k>0"),
        *[(text, text) for text in AS_TYPED],
        ("![](plot.png)", "[picture not in the notebook: plot.png]"),
    ],
)
def test_text_stays_text(source, says):
    assert shown(source).text.strip() == says


def test_ordinary_markup_is_still_markup():
    page = shown("**(a)** *So*, <b class='x'>b</b> [c](https://example.org) [d](../d.ipynb) x")
    assert [tag.name for tag in page.p.find_all()] == ["strong", "em", "b", "a", "a"]
    assert page.text.strip() == "(a) So, b c d x"


@pytest.mark.parametrize("depth", [10, 45, 60])
def test_a_deep_list_hides_nothing(depth):
    lines = [f"{'  ' * level}- step{level}" for level in range(depth)]
    text = shown("\n".join([*lines, "", "the end"])).text
    assert f"step{depth - 1}" in text and "the end" in text


def test_no_typed_word_vanishes():
    signs = "< > <b <a <i <p </ <b> </b> <div> <!-- --> <? <! * ** _ ` ``` ~~~ $ $$ % [ ] ]( ]: ( )"
    signs = [*signs.split(), *"![ | |---| # & ; \" ' = : - <table> <script> <img".split()]
    gaps, rng = ["", "", " ", " ", "\n", "\n\n", "\n    "], random.Random(0)
    for _ in range(500):
        words = [f"w{letter}q" for letter in "abcdefgh"]
        pieces = [*words, *rng.choices(signs, k=12)]
        rng.shuffle(pieces)
        source = "".join(piece + rng.choice(gaps) for piece in pieces)
        text = "".join(shown(source).text.split())
        assert all(word in text for word in words), source


def test_formulas_are_typeset_inside_a_servers_event_loop():
    async def handler():
        formulas._engine.cache_clear()
        return formulas.typeset([formulas.Formula("z")])

    assert "<mi>z</mi>" in asyncio.run(handler())[0]


def test_macros_hold_in_their_own_notebook_only():
    macros = macros_in([new_markdown_cell(r"$\def\R{\rho} \renewcommand{\le}{>}$ and $x$")])
    assert shown(r"$\R \le 1$", macros=macros).math.text == "ρ>1"
    assert shown(r"$\R \le 1$").math.text == r"\R≤1"


def test_a_definition_shows_nothing():
    assert not shown(r"$\newcommand{\R}{\mathbb R}$").img


def test_line_breaks():
    assert len(shown("a<br>b\nc").select("br")) == 1


@pytest.mark.parametrize("mime", ["image/png", "image/webp", "image/gif", "image/svg+xml"])
@pytest.mark.parametrize(
    "name, source",
    [
        ("b.png", '<img src="attachment:b.png" width="300">'),
        ("b.png", "<center><img src=attachment:b.png /></center>"),
        ("b.png", '![attachment:b.png](attachment:b.png "title")'),
        ("b.png", "![proof][1]\n\n[1]: attachment:b.png"),
        ("b.png", "| a |\n|---|\n| ![](attachment:b.png) |"),
        ("my page.png", "![](attachment:my%20page.png)"),
        ("my page.png", "![](<attachment:my page.png>)"),
        ("é (1).png", "![](attachment:%C3%A9%20(1).png)"),
    ],
)
def test_attached_pictures_are_shown(tmp_path, name, source, mime):
    attachments = {"b": {mime: "AAAA"}, name: {mime: ["QUJD\n", "REVG"]}}
    cell = {"cell_type": "markdown", "source": source, "attachments": attachments}
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    [read] = read_cells(tmp_path / "a.ipynb")
    assert shown(read.source).img["src"] == f"data:{mime};base64,QUJDREVG"


def markdown_of(path):
    if path.suffix == ".md":
        return [new_markdown_cell(path.read_text("utf-8"))]
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["course/*.ipynb", "source/*/*.ipynb", "staff/*/[pb]*.md"])
def test_every_formula_of_the_course_is_typeset(pattern):
    seen = set()
    for path in sorted(ROOT.glob(pattern)):
        cells = markdown_of(path)
        found = {formula for cell in cells for _, formula in find_formulas(cell.source)}
        pieces = formulas.typeset([*macros_in(cells), *(found - seen)])
        assert not faults(BeautifulSoup("".join(pieces), "html.parser")), path.name
        seen |= found
    if not seen:
        pytest.skip(f"no formulas in {pattern}")


def test_code_and_escaped_or_lone_dollars_are_no_formulas():
    found = find_formulas(r"`$a$` \$5 $\text{if $b$}$ $$c$$ $d")
    assert [formula.tex for _, formula in found] == [r"\text{if $b$}", "c"]


def test_a_quotations_signs_are_no_part_of_its_formula():
    assert 'alt="\na &gt; b\n"' in safe_html("> $$\n>a > b\n>$$")
