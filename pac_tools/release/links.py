"""The links and pictures in a notebook's Markdown, made to work where students have it."""

import base64
import html
import json
import mimetypes
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from autograder.core.course import CourseError
from pac_lib.handin.corrections import cell_text

Notebook = dict[str, Any]

# Code, mathematics and comments are matched only to be passed over, since f[i](x) is no link.
PASSED_OVER = r"(?si)```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$|<!--.*?-->"
TEXT = r"\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
NOT_ON_THE_WEB = r"(?!<?(?:[a-zA-Z]+:|/|#))"
LINK = re.compile(
    rf"{PASSED_OVER}|(?P<image>!?){TEXT}\({NOT_ON_THE_WEB}"
    r"""(?P<target><[^<>\n]+>|(?:[^()#\s]|\([^()\s]*\))+)(?:#[^()\s]*)?(?: "[^"]*"| '[^']*')?\)"""
)
HTML_LINK = re.compile(
    rf"""{PASSED_OVER}|(?P<text><(?:(?P<image>img)|a)\b[^<>]*?)\s(?:src|href)\s*=\s*(?P<q>["']?)"""
    rf"""(?!["']){NOT_ON_THE_WEB}(?P<target>(?<=["'])[^"'#]+|[^\s>#]+)(?:#[^"'\s>]*)?(?P=q)"""
)
# [words][label], and the line that says which file the label stands for.
REFERENCE = re.compile(rf"{PASSED_OVER}|{TEXT}(?:\[(?P<label>[^\[\]]*)\])?(?![(\[:])")
LABEL = re.compile(rf"""(?m)^ *\[([^^\]][^\]]*)\]: *{NOT_ON_THE_WEB}(<.*>|\S+)(?: ["'].*)? *$""")


def notebook_file(notebook: Notebook) -> bytes:
    """A notebook's JSON, laid out as Jupyter saves it."""
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def edit_markdown(notebook: Notebook, edit: Callable[[str], str]) -> Notebook:
    """A copy of the notebook, in which `edit` has changed the text of each Markdown cell."""
    cells = [dict(cell) for cell in notebook["cells"]]
    for cell in [cell for cell in cells if cell["cell_type"] == "markdown"]:
        cell["source"] = edit(cell_text(cell)).splitlines(keepends=True)
    return notebook | {"cells": cells}


def retarget(text: str, new_target: Callable[[str, bool], str | None]) -> str:
    """Point each link to a file at `new_target(path, is_picture)`. None makes it plain text."""

    def change(link: re.Match[str]) -> str:
        old = unquote(html.unescape((link["target"] or "").strip("<>")))
        if not old or (new := new_target(old, bool(link["image"]))) == old:
            return link[0]
        before, after = (place - link.start() for place in link.span("target"))
        return link[0][:before] + quote(new, "/:") + link[0][after:] if new else link["text"]

    def inline(link: re.Match[str]) -> str:
        file = files.get((link["label"] or link["text"] or "").casefold())
        return f"[{link['text']}]({file})" if file else link[0]

    files = {label.casefold(): file for label, file in LABEL.findall(text)}
    return HTML_LINK.sub(change, LINK.sub(change, REFERENCE.sub(inline, text)))


def pictures_in(notebook: Notebook) -> list[str]:
    """The picture files that the notebook's Markdown shows, by their path from its folder."""
    links: list[tuple[str, bool]] = []
    edit_markdown(notebook, lambda text: retarget(text, lambda *link: links.append(link)))
    return [posixpath.normpath(target) for target, is_picture in links if is_picture]


def attach_pictures(cell: dict[str, Any], notebook: Path) -> None:
    """Move the picture files that a cell shows into the cell, since its notebook travels alone."""

    def attach(target: str, is_picture: bool) -> str:
        if not is_picture:
            return target
        path, kind = notebook.parent / target, mimetypes.guess_type(target)[0] or ""
        if not (kind.startswith("image/") and path.is_file()):
            raise CourseError(f"{notebook} shows {target}: no such picture.")
        attachments = cell.setdefault("attachments", {})
        name = f"{len(attachments)}-{quote(path.name).replace('%', '')}"
        attachments[name] = {kind: base64.b64encode(path.read_bytes()).decode()}
        return f"attachment:{name}"

    cell["source"] = retarget(cell_text(cell), attach).splitlines(keepends=True)


def relinked(notebook: Notebook, name: str, places: dict[str, str]) -> bytes:
    """The file of the notebook that has the path `name` in the course.

    `places` maps paths in the course to where students have them. A link follows its target
    there, and a link to anything else becomes plain text.
    """

    def follow(target: str, is_picture: bool) -> str | None:
        place = places.get(posixpath.normpath(f"{name}/../{target}"))
        return target if is_picture else place and path_between(places[name], place)

    return notebook_file(edit_markdown(notebook, lambda text: retarget(text, follow)))


def path_between(page: str, target: str) -> str:
    """The target of a link in `page` that leads to `target`. Both are paths from one folder."""
    return posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page)}")
