"""Turn anyone's Markdown, or a TA's comment, into HTML that runs nothing and fetches nothing.

No word is dropped: what the parser would swallow as markup is shown as it was typed.
"""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Any

import nh3
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline

from autograder.core.digests import digest
from autograder.core.notebooks import DATA_URL
from autograder.feedback.formulas import Formula, find_formulas, replace_formulas, typeset

STYLESHEET = (files(__package__) / "markdown.css").read_text("utf-8")
MOST_DEFINITIONS = 100  # formulas, each of which is read again for every cell
TAGS = set(
    "a abbr b big blockquote br caption center cite code dd del details div dl dt em figcaption "
    "figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike "
    "strong sub summary sup table tbody td tfoot th thead tr tt u ul var".split()
)
ATTRIBUTES = {
    "*": {"align", "color", "colspan", "rowspan", "start", "style", "title", "type"},
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
}
# None of these can fetch anything, or move text out of its box.
STYLES = set("background-color color font-style font-weight text-align width".split())
DEFINITION = re.compile(r"\\((re)?new(command|environment)|def|let|Declare\w+|definecolor)\b")
# As in Pandoc, a formula in a line has no space inside its signs and no digit after them, so
# "$5 or $7" is text. The marking pages' JavaScript previews a comment by this same pattern.
IN_COMMENT = r"(?<!\\)\$\$([^$]+)\$\$|(?<!\\)\$(?![ \t\n])([^$\n]+)(?<![ \t\\])\$(?![0-9])"
# Any "<", and the rest of its tag if every attribute has a value. "a<b then c>d" has no tag.
BRACKET = re.compile(
    r"""<(?:(?P<end>/?)(?P<name>\w+)"""
    r"""(?:\s+(?:open|[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)))*\s*/?>)?"""
)
ADDRESS = re.compile(r"https?://|attachment:|#|\S*\.[a-z]\w{1,5}(#\S*)?$")  # not the x of E[h](x)
PRODUCT = re.compile(r"(?<=[^\W_]|[)\]])\*+(?=[^\W_]|[(\[])")
LANGUAGES = ("", "python", "py", "python3", "text", "latex", "tex", "math", "bash", "sh")
DEEPEST = 100  # levels of nesting, two for each list; the parser drops what lies deeper
MOST_TEXT = 200_000  # characters; a longer text is shown as typed

Macros = tuple[Formula, ...]


def safe_html(source: str, *, macros: Macros = ()) -> str:
    """Return Markdown as JupyterLab shows it. The page should include STYLESHEET.

    `macros` are definitions from the notebook's other cells; see `macros_in`.
    """
    hidden = Placeholders(source.encode(errors="replace").decode())

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href" and not value.startswith(("http://", "https://")):
            return None
        # What is put back into a style would not have been through the filter of styles.
        return None if attribute == "style" and hidden.prefix in value else hidden.as_typed(value)

    cleaner = nh3.Cleaner(
        tags=TAGS, attributes=ATTRIBUTES, filter_style_properties=STYLES, attribute_filter=allowed
    )
    page = BeautifulSoup(cleaner.clean(_unsafe_html(hidden.text)), "html.parser")
    for picture in page.find_all("img"):
        if not DATA_URL.fullmatch(str(picture.get("src"))):
            words = [str(picture[key]) for key in ("src", "alt", "title") if picture.get(key)]
            picture.replace_with(f"[picture not in the notebook: {', '.join(words)[:500]}]")
        picture["alt"] = picture.get("alt") or "A picture"
    for text in page.find_all(string=hidden.pattern):
        if text.find_parent(["code", "pre"]):
            text.replace_with(hidden.as_typed(text))
    # Placeholders now stand only in running text, where a formula's HTML is safe to put.
    drawn = _typeset(tuple(hidden.formulas.values()), macros)
    shown = dict(zip(hidden.formulas, drawn, strict=True))
    body = hidden.pattern.sub(lambda word: shown.get(word[0], "[picture]"), page.decode())
    return f'<div class="markdown">{body}</div>'


def comment_html(text: str) -> str:
    """Return a comment as plain text, but for its formulas between dollar signs."""
    formulas = [Formula(own or inline, bool(own)) for own, inline in re.findall(IN_COMMENT, text)]
    words = [html.escape(piece).replace("\n", "<br>") for piece in re.split(IN_COMMENT, text)[::3]]
    body = "".join(a + b for a, b in zip(words, [*_typeset(tuple(formulas), ()), ""], strict=True))
    return f'<div class="markdown" style="white-space: pre-wrap">{body}</div>'


def macros_in(cells: Iterable[Any]) -> Macros:
    """Return the formulas that define macros, which in JupyterLab hold for the whole notebook."""
    texts = [c.source for c in cells if c.cell_type == "markdown" and DEFINITION.search(c.source)]
    formulas = [formula for text in texts for _, formula in find_formulas(text)]
    return tuple(each for each in formulas if DEFINITION.search(each.tex))[:MOST_DEFINITIONS]


@lru_cache(maxsize=64)  # every student's page has the same questions
def _typeset(formulas: tuple[Formula, ...], macros: Macros) -> list[str]:
    return typeset(macros + formulas)[len(macros) :] if formulas else []


class Placeholders:
    """A Markdown `text` in which a made-up word stands for each formula and embedded picture.

    The parser would read a formula's * and | as its own, and is slow over megabytes of picture.
    """

    def __init__(self, source: str) -> None:
        # No text can hold its own digest, so none can pass for a placeholder.
        self.prefix = "0" + digest(source.encode())[:16]
        self.pattern = re.compile(rf"{self.prefix}n\d+(?:n|\.png)")
        self.typed: dict[str, str] = {}
        self.formulas: dict[str, Formula] = {}
        text = DATA_URL.sub(lambda picture: self._add(picture[0], ".png"), source)
        self.text = replace_formulas(text, self._add_formula).replace("\\\\$", "\\$")

    def _add_formula(self, typed: str, formula: Formula) -> str:
        if self.pattern.search(typed):  # it is a picture between two dollar signs
            return typed
        self.formulas[word := self._add(typed, "n")] = formula
        return word

    def _add(self, typed: str, ending: str) -> str:
        self.typed[word := f"{self.prefix}n{len(self.typed)}{ending}"] = typed
        return word

    def as_typed(self, text: str) -> str:
        """Return the text with what its placeholders stand for."""
        return self.pattern.sub(lambda word: self.typed.get(word[0], ""), text)


def _unsafe_html(text: str) -> str:
    """Return the HTML of Markdown, with every word in it."""
    options = {"maxNesting": DEEPEST, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.block.ruler.at("table", _table_with_every_cell, {"alt": ["paragraph", "reference"]})
    parser.validateLink = lambda url: bool(ADDRESS.match(url))  # type: ignore[method-assign]
    parser.inline.ruler.before("emphasis", "product", _product)
    for rule in ("html_block", "html_inline"):
        parser.add_render_rule(rule, _real_tags_only)
    parser.add_render_rule("definition", _definition)
    found: dict[str, Any] = {"text": text}
    tokens = parser.parse(text, found) if len(text) <= MOST_TEXT else []
    if len(text) > MOST_TEXT or any(token.level >= DEEPEST - 2 for token in tokens):
        return f"<pre>{html.escape(text)}</pre>"
    inline = [child for token in tokens for child in token.children or []]
    found["used"] = {child.attrGet("href") or child.attrGet("src") for child in inline}
    tags = [token.content for token in tokens + inline if token.type.startswith("html")]
    found["closed"] = {"br", "hr", "img", *re.findall(r"</(\w+)", "".join(tags).lower())}
    for token in tokens:
        if token.type == "fence" and token.info.strip().lower() not in LANGUAGES:
            token.content = f"{token.info}\n{token.content}"
    return parser.renderer.render(tokens, parser.options, found)


def _real_tags_only(renderer: Any, tokens: Any, index: int, options: Any, found: Any) -> str:
    """Show as text a tag that is unknown, such as <script>, or never closed, as in a<b>c."""

    def kept(tag: re.Match[str]) -> str:
        name = (tag["name"] or "").lower()
        is_real = name in TAGS and name in found["closed"] and not (tag["end"] and "=" in tag[0])
        return tag[0] if is_real else html.escape(tag[0])

    return BRACKET.sub(kept, tokens[index].content)


def _definition(renderer: Any, tokens: Any, index: int, options: Any, found: Any) -> str:
    """Show a line such as "[Step]: trivial", unless a link or a picture uses it."""
    if tokens[index].meta["url"] in found["used"]:
        return ""
    lines = re.split(r"\r\n?|\n", found["text"])[slice(*tokens[index].map)]
    return f"<p>{html.escape(' '.join(lines))}</p>"


def _table_with_every_cell(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row with more cells than the heading would lose them, so that is no table."""
    before = len(state.tokens)
    if not (is_table := table(state, start, end, silent)) or silent:
        return is_table
    rows = state.getLines(start, state.line, state.blkIndent, False).splitlines()
    bars = [len(re.findall(r"(?<!\\)\|", row.strip()[1:-1])) for row in rows]
    if max(bars) > bars[0]:
        del state.tokens[before:]
        state.line = start
    return state.line > start


def _product(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3*4 and 2**m are not emphasis."""
    stars = PRODUCT.match(state.src, state.pos, state.posMax)
    if stars:
        state.pending += "" if silent else stars[0]
        state.pos = stars.end()
    return bool(stars)
