"""Print decks in a browser, which finds the slides that do not fit."""

import mimetypes
import re
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, BrowserType, Error, Route, sync_playwright

from autograder.core.course import Course, CourseError
from autograder.feedback.formulas import MATHJAX
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.decks import deck_source
from pac_tools.publishing.files import PACKAGE, Files, read_folder, update_folder
from pac_tools.publishing.quarto import render
from pac_tools.release.lectures import numbered, read_lectures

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


def print_decks(files: Files, names: list[str]) -> dict[str, tuple[bytes, list[str]]]:
    """The PDF of each named deck among a site's files, and a sentence for each fault of a slide."""

    def answer(route: Route) -> None:
        path = unquote(urlsplit(route.request.url).path[1:])
        if route.request.url.startswith(ORIGIN) and path in files:
            route.fulfill(body=files[path], content_type=mimetypes.guess_type(path)[0])
        else:
            route.abort()

    printed = {}
    with sync_playwright() as playwright, _launch(playwright.chromium) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        page.route("**/*", answer)
        for name in names:
            page.goto(f"{ORIGIN}{name}?print-pdf")
            problems = page.wait_for_function("window.slideProblems").json_value()  # slides.js
            printed[name] = page.pdf(**PDF), problems
    return printed


def _launch(chromium: BrowserType) -> Browser:
    on_path = shutil.which("chromium") or shutil.which("chromium-browser")
    for path, channel in [(on_path, None), (None, "chrome"), (None, "msedge")]:
        with suppress(Error):
            return chromium.launch(executable_path=path, channel=channel)
    raise CourseError("Slides need Chrome, Edge or Chromium: run `playwright install chromium`.")


def preview(course: Course, lecture: str) -> tuple[str, list[str]]:
    """Write slides/NN-name/ from the files as they stand. Return NN-name and the slides' faults."""

    @cache
    def read(name: str) -> Chapter:
        return Chapter(f"course/{name}", read_lectures(course, f"week{name[:2]}")[f"course/{name}"])

    names = [path.name for number in range(1, 100) for path in numbered(course, number)]
    number = re.sub(r"^(.*/)?(week)?0*|-.*", "", lecture)
    if not (chosen := [name for name in names if name.lstrip("0").startswith(f"{number}-")]):
        raise CourseError(f"course/ has no lecture {lecture}. Give its number, such as 7.")
    chapter = read(chosen[0])
    source = deck_source(course, chapter, lambda: list(map(read, names)))
    made = render({"index.md": source}, "render index.md")
    deck = {name: data for name, data in made.items() if re.match(r"index(.html|_)", name)}
    files = deck | served_assets() | chapter.files
    pdf, problems = print_decks(files, ["index.html"])["index.html"]
    update_folder(course.root / "slides" / chapter.name, files | {"slides.pdf": pdf})
    return chapter.name, problems
