"""Finish what Quarto made of the site: mend its search index, and lighten its themes."""

import json
import re
from html.entities import html5
from itertools import groupby, pairwise

import tinycss2
from tinycss2.ast import Node

from pac_tools.publishing.chapters import Chapter, anchor
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import parse

FORMULA = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", re.S)
# TeX and HTML agree on these names, and on those of the Greek letters.
SIGNS = {name: html5[f"{name};"] for name in ("le", "ge", "ne", "in", "times", "cup", "cap")}
GREEK = {name[:-1]: letter for name, letter in html5.items() if "Α" <= letter <= "ω"}
PLAIN = SIGNS | GREEK | {"varepsilon": "ε", "ln": "ln", "log": "log", "mathcal": ""}


def finished(project: Files, chapters: list[Chapter]) -> Files:
    """The site in a project that Quarto has rendered."""
    names = [name for name in project if name.startswith("_site/") and not name.endswith(".map")]
    files = {name.removeprefix("_site/"): project[name] for name in names}
    files["search.json"] = search_index(files["search.json"], chapters)
    return without_unused_styles(files)


def search_index(quartos: bytes, chapters: list[Chapter]) -> bytes:
    """Quarto's index and the statements, whose names weigh most because they are all the title."""
    entries = [
        {
            "objectID": (address := f"{chapter.name}.html#{anchor(names[0])}"),
            "href": address,
            "title": " · ".join(names).replace("’", "'"),
            "section": "",
            "text": parse(html).text.strip(),
        }
        for chapter in chapters
        for names, html in chapter.statements
    ]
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
