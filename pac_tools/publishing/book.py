"""The web book: its pages for Quarto, and the search index and themes that Quarto returns."""

import json
import posixpath
import re
from html import escape
from html.entities import html5
from itertools import groupby, pairwise
from urllib.parse import unquote

import tinycss2
import yaml
from bs4 import BeautifulSoup, Tag
from tinycss2.ast import Node

from pac_tools.publishing.chapters import Cell, Chapter, anchor
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import fill, in_line, listing, parse, raw
from pac_tools.references.reading import mentions

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
UNLINKED = ["a", "code", "pre", "style", "svg", *HEADINGS]
NAMED = re.compile(
    r"\b[Ll]ecture \d+\b|[A-Z]\w+’s (inequality|lemma|bound|law|Theorem \d+(?!\.?\d))"
)
END_OF_PROOF = re.compile(r"[∎□]|\\(blacksquare|square|Box|qed)\b")
FORMULA = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", re.S)
# TeX and HTML agree on these names, and on those of the Greek letters.
SIGNS = {name: html5[f"{name};"] for name in ("le", "ge", "ne", "in", "times", "cup", "cap")}
GREEK = {name[:-1]: letter for name, letter in html5.items() if "Α" <= letter <= "ω"}
PLAIN = SIGNS | GREEK | {"varepsilon": "ε", "ln": "ln", "log": "log", "mathcal": ""}


def link_targets(chapters: list[Chapter]) -> dict[str, str]:
    """The address of each chapter by its path, and of each lecture and statement by its names."""
    targets = {}
    for chapter in reversed(chapters):
        targets[chapter.path] = page = f"{chapter.name}.html"
        if chapter.kind == "lecture":
            targets[f"lecture {int(chapter.name[:2])}"] = page
        for names, _ in chapter.statements:
            targets |= {name.lower(): f"{page}#{anchor(names[0])}" for name in names}
    return targets


def chapter_html(chapter: Chapter, targets: dict[str, str]) -> str:
    """The chapter's body. A link to what is not among the `link_targets` becomes plain text."""
    soup = parse("".join(map(_cell_html, chapter.cells)))
    for link in soup.select("a[href]"):
        path, mark, place = str(link["href"]).partition("#")
        if path and not re.match(r"\w+:|/", path):
            path = posixpath.join(posixpath.dirname(chapter.path), unquote(path))
            if address := targets.get(posixpath.normpath(path)):
                link["href"] = address + mark + place
            else:
                link.unwrap()
    for heading in soup.find_all(HEADINGS):
        heading.name = max(heading.name, "h2")
        heading["id"] = "-".join(heading.text.split())  # as in JupyterLab
    for fold in soup.select("details:not(.code)"):
        fold["class"], fold["style"] = "fold answer", ""
    for bold in soup.select("p > strong:first-child, p > em:first-child"):
        if bold.text.startswith("Try it"):
            bold.find_parents("p")[0]["class"] = "try-it"
        elif re.match(r"Proof\b", bold.text) and not bold.previous_sibling:
            _frame_proof(soup, bold.find_parents("p")[0])
    for text in soup.find_all(string=re.compile(r"\d|’s ")):
        holder = text.find_parent(class_=["math", "statement"])
        if not text.find_parent(UNLINKED) and not (holder and holder.name == "span"):
            here = f"{chapter.name}.html" + (f"#{holder.get('id')}" if holder else "")
            text.replace_with(parse(_linked(escape(text, quote=False), targets, here)))
    return str(soup).replace("∎</p>", '<span class="qed">∎</span></p>')


def _linked(text: str, targets: dict[str, str], here: str) -> str:
    """The text with a link on each mention, except one that would lead to where it stands."""
    found = [(*name.span(), name[0]) for name in NAMED.finditer(text)]
    for mention in mentions(text):
        is_first = not re.search(r"\d", text[mention.phrase : mention.start])
        found.append((mention.phrase if is_first else mention.start, mention.end, mention.name))
    for start, end, name in sorted(found, reverse=True):
        if (target := targets.get(name.lower(), here)) != here:
            link = f'<a class="mention" href="{target}">{text[start:end]}</a>'
            text = text[:start] + link + text[end:]
    return text


def _cell_html(cell: Cell) -> str:
    if cell.kind == "practice":
        return f'<h2>Practice</h2><div class=practice data-pool="practice/{cell.source}.js"></div>'
    code = f'<details class="fold code"><summary>Code</summary>{listing(cell.source)}</details>'
    html = f'<div data-cell="{cell.number}" hidden></div>'  # so that an error can name the cell
    return html + (cell.html if cell.kind == "text" else code + cell.html)


def _frame_proof(soup: BeautifulSoup, first: Tag) -> None:
    """A proof runs to its end mark. One that has none is taken to be a single paragraph."""
    parts = [first, *first.find_next_siblings()]
    frame = first.wrap(soup.new_tag("div", attrs={"class": "argument"}))
    for position, part in enumerate(parts):
        if position and (part.name in HEADINGS or re.match(r"Proof\b", part.text)):
            return
        if END_OF_PROOF.search(part.text):
            frame.extend(parts[1 : position + 1])
            return


def book_page(chapter: Chapter, html: str) -> str:
    """The page for Quarto, which needs the headings as Markdown for its contents and search."""
    parts = [f"---\n{yaml.safe_dump({'title': in_line(chapter.title)})}---"]
    pending = chapter.macros + fill("links.html", chapter=chapter)
    for part in parse(html).children:
        if isinstance(part, Tag) and part.name in HEADINGS:
            name = re.sub(r'["\\]', "", str(part["id"]))
            words = in_line(part.decode_contents())
            parts += [raw(pending), f'{"#" * int(part.name[1])} {words} {{id="{name}"}}']
            pending = ""
        else:
            pending += part.decode() if isinstance(part, Tag) else escape(part.text, quote=False)
    return "\n\n".join([*parts, raw(pending)])


def search_index(quartos: bytes, chapters: list[Chapter]) -> bytes:
    """Quarto's index and the statements, whose names weigh most because they are all the title."""
    entries = []
    for chapter in chapters:
        for names, html in chapter.statements:
            address, title = f"{chapter.name}.html#{anchor(names[0])}", " · ".join(names)
            words = {"title": title.replace("’", "'"), "text": parse(html).text.strip()}
            entries.append({"objectID": address, "href": address, "section": ""} | words)
    entries += json.loads(quartos)
    for entry in entries:
        entry |= {key: FORMULA.sub(_as_text, entry[key]) for key in ("title", "section", "text")}
    return json.dumps(entries, ensure_ascii=False).encode()


def _as_text(formula: re.Match[str]) -> str:
    """A formula as it is typed, such as 2^m, or a mark in its place if that would take TeX."""
    text = re.sub(r"\\([A-Za-z]+)", lambda name: PLAIN.get(name[1], name[0]), formula[0][2:-2])
    return "[formula]" if "\\" in text else text.strip()


def without_unused_styles(files: Files) -> Files:
    """Drop the rules, nearly a megabyte, that need a class which no page or script names."""
    texts = [data.decode() for name, data in files.items() if name.endswith((".html", ".js"))]
    words = {word for text in texts for word in re.findall(r"[\w-]+", text)}
    themes = [name for name in files if re.fullmatch(r"site_libs/bootstrap/.*\.css", name)]
    return files | {name: _used_rules(files[name].decode(), words).encode() for name in themes}


def _used_rules(css: str | list[Node], words: set[str]) -> str:
    kept = []
    for rule in tinycss2.parse_stylesheet(css):
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if inner := _used_rules(rule.content, words):
                kept.append(f"@media{tinycss2.serialize(rule.prelude)}{{{inner}}}")
        elif rule.type != "qualified-rule" or _can_match(rule.prelude, words):
            kept.append(rule.serialize())
    return "".join(kept)


def _can_match(selectors: list[Node], words: set[str]) -> bool:
    """Whether one of the selectors needs only classes that are in use."""
    return any(
        all(token.value in words for before, token in pairwise(selector) if before == ".")
        for is_comma, selector in groupby(selectors, lambda token: token == ",")
        if not is_comma
    )
