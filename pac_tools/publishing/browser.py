"""Render a deck, and print it in a browser, which finds the slides that do not fit."""

import mimetypes
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, BrowserType, Error, Route, sync_playwright

from autograder.core.course import CourseError
from autograder.feedback.formulas import MATHJAX
from pac_tools.publishing.files import PACKAGE, Files, read_folder
from pac_tools.publishing.quarto import render, site_in

PROJECT = b"project: {output-dir: _site, lib-dir: site_libs}"  # all decks share one reveal.js
ORIGIN = "http://localhost/"  # answered from memory: nothing listens, and nothing is fetched
MATHJAX_SCRIPTS = ("startup.js", "core.js", "input/tex.js", "output/chtml.js", "a11y/assistive*")
PDF: Any = {"prefer_css_page_size": True, "print_background": True, "outline": True, "tagged": True}


def served_assets() -> Files:
    """The styles, scripts and fonts that pages and decks load, MathJax among them."""
    folder = Path(str(MATHJAX))
    mathjax = read_folder(folder, *MATHJAX_SCRIPTS, "input/tex/extensions/*", "output/chtml/**/*")
    mathjax |= read_folder(folder.parent, "LICENSE")
    own = read_folder(PACKAGE, "assets/*.css", "assets/*.js", "assets/fonts/*")
    return own | {f"site_libs/mathjax/{name}": data for name, data in mathjax.items()}


def make_deck(name: str, source: bytes, pictures: Files) -> tuple[Files, list[str]]:
    """A deck's files, its PDF among them, and a sentence for each fault of a slide."""
    deck = site_in(render({f"{name}.md": source, "_quarto.yml": PROJECT}, "render"))
    files = deck | served_assets() | pictures

    def answer(route: Route) -> None:
        path = unquote(urlsplit(route.request.url).path[1:])
        if route.request.url.startswith(ORIGIN) and path in files:
            route.fulfill(body=files[path], content_type=mimetypes.guess_type(path)[0])
        else:
            route.abort()

    with sync_playwright() as playwright, _launch(playwright.chromium) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        page.route("**/*", answer)
        page.goto(f"{ORIGIN}{name}.html?print-pdf")
        problems = page.wait_for_function("window.slideProblems").json_value()  # from slides.js
        return deck | {f"{name}.pdf": page.pdf(**PDF)}, problems


def _launch(chromium: BrowserType) -> Browser:
    on_path = shutil.which("chromium") or shutil.which("chromium-browser")
    for path, channel in [(on_path, None), (None, "chrome"), (None, "msedge")]:
        with suppress(Error):
            return chromium.launch(executable_path=path, channel=channel)
    raise CourseError("Slides need Chrome, Edge or Chromium: run `playwright install chromium`.")
