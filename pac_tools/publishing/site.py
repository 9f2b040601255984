"""`pac publish`: the steps from the released weeks to site/."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

from joblib import cpu_count

from autograder.core.course import Course, CourseError
from autograder.core.records import read_record, write_record
from autograder.schedule.calendar import load_schedule, unmet_needs
from pac_tools.building.leaks import Secrets
from pac_tools.publishing import book
from pac_tools.publishing.browser import make_deck, served_assets
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.decks import deck_source, title_and_byline
from pac_tools.publishing.drawing import add_frames
from pac_tools.publishing.files import LISTING, PACKAGE, Files, cached, read_folder, update_folder
from pac_tools.publishing.markup import fill
from pac_tools.publishing.practice import pool_script
from pac_tools.publishing.printing import PrintedChapter, make_pdf
from pac_tools.publishing.quarto import quarto_version, render, site_in
from pac_tools.publishing.standalone import file_name, standalone_files
from pac_tools.references import require_sound
from pac_tools.release.edition import Edition, require_same_numbers

MOST_AT_ONCE = 4  # lectures that are run
# An edition may hold more, such as worked solutions, and that is never published.
PUBLIC = re.compile(r"course/(\d+)[^/]*\.ipynb|staff/week(\d+)/[^/]+-problems\.ipynb")
NO_ADDRESS = "Once you give its address with --url, its notebooks fetch pac_lib themselves."


class Site:
    """The site of a course. `url` is where it will be served, or None for the last one given."""

    def __init__(
        self, course: Course, everything: bool, url: str | None, say: Callable[[str], None]
    ) -> None:
        self.course, self.say, self.folder = course, say, course.root / "site"
        self.tools = quarto_version(), read_folder(PACKAGE, "*.py", "assets/*")
        is_in_use = self.folder.is_file() or (self.folder / "index.html").exists()
        if is_in_use and not (self.folder / LISTING).exists():
            raise CourseError(f"{self.folder} was not made by `pac publish`. Move it away first.")
        self.url = read_record(course, "site").get("url", "") if url is None else url
        self.editions = chosen_editions(course, everything)
        self.chapters = read_chapters(course, self.editions)
        self.lectures = [chapter for chapter in self.chapters if chapter.kind == "lecture"]

    def publish(self) -> None:
        """site/ is touched last, so it stays as it was if anything fails."""
        self.say("Drawing the frames, and making the slides.")
        pool = ThreadPoolExecutor(min(cpu_count(), MOST_AT_ONCE))
        try:
            drawn = pool.map(self._draw, self.chapters)  # while the weeks are verified
            notebooks = self._notebooks()
            files = {name: data for deck in drawn for name, data in deck.items()}
        finally:
            pool.shutdown(cancel_futures=True)
        wheel = next(name.split("/")[-1] for name in notebooks if name.endswith(".whl"))
        project, files = self._book(wheel), files | served_assets()
        for chapter in self.chapters:
            files |= chapter.files
            for week in [cell.source for cell in chapter.cells if cell.kind == "practice"]:
                files[f"practice/{week}.js"] = pool_script(int(week))
        inputs = self.tools, self.url, project, [files[n] for n in files if "practice" in n]
        files |= cached(self.course, "site", inputs, partial(self._render, project))
        self._refuse_leaks(files)
        state = "is ready" if update_folder(self.folder, notebooks | files) else "was up to date"
        write_record(self.course, "site", {"url": self.url})
        names = ", ".join(edition.week for edition in self.editions)
        self.say(f"site/ {state}: {names}. Its first page is site/index.html.")
        if not self.url:
            self.say(NO_ADDRESS)

    def _draw(self, chapter: Chapter) -> Files:
        """Give the chapter its frames, and return its deck's files if it is a lecture."""
        add_frames(self.course, chapter)
        if chapter.kind != "lecture":
            return {}
        code = [cell for cell in chapter.notebook["cells"] if cell["cell_type"] == "code"]
        if code and not any(cell.get("outputs") for cell in code):
            self.say(f"{chapter.path} was saved without outputs, so it has no figures.")
        name, source = f"{chapter.name}-slides", deck_source(self.course, chapter, self.lectures)
        make = partial(make_deck, name, source, chapter.files)
        deck, problems = cached(self.course, name, (self.tools, source), make)
        for problem in problems:
            if "”: a formula is broken" in problem:
                raise CourseError(f"{name}.html: {problem}")
            self.say(f"{name}.html: {problem}")
        return deck

    def _notebooks(self) -> Files:
        """The files to download. A week that is not out yet is verified first."""

        def verified_assignment(week: str) -> str:
            self.say(f"Verifying {week}.")
            return Edition.make(self.course, week).assignment

        for edition in self.editions:
            week = edition.week
            if not edition.released:
                verify = partial(verified_assignment, week)
                edition.assignment = cached(self.course, week, edition.fingerprint, verify)
            elif edition.is_stale(self.course):
                self.say(f"{week} appears as it went out. `pac release {week}` sends your edits.")
        require_same_numbers(self.editions)  # a deck is read as it stands, and cites by number
        files = standalone_files(self.editions, self.chapters, self.url)
        self._refuse_leaks(files)
        return files

    def _book(self, wheel: str) -> Files:
        """What Quarto makes the pages from."""
        places = book.link_targets(self.chapters)
        for e in self.editions:
            places[f"release/{e.week}/{e.week}.ipynb"] = f"notebooks/{e.week}.ipynb"
            places |= {path: f"notebooks/{quote(file_name(e, path))}" for path in e.files}
        self.pages = {chapter: book.chapter_html(chapter, places) for chapter in self.chapters}
        kinds = {chapter.kind for chapter in self.chapters}
        pages = {kind: [c for c in self.chapters if c.kind == kind] for kind in kinds}
        title, byline = title_and_byline(self.course)
        about = {"title": title, "byline": byline, "url": self.url, "pages": pages, "wheel": wheel}
        downloads = fill("downloads.md", editions=self.editions, file_name=file_name, **about)
        texts = {f"{c.name}.md": book.book_page(c, html) for c, html in self.pages.items()}
        texts["downloads.md" if "home" in pages else "index.md"] = downloads
        texts["_quarto.yml"] = fill("_quarto.yml", **about)
        return {name: text.encode() for name, text in texts.items()}

    def _render(self, project: Files) -> Files:
        """The pages, and the PDFs of the book and the sheets."""
        self.say("Making the pages and the PDFs.")
        about = title_and_byline(self.course)
        with ThreadPoolExecutor() as pool:
            rendering = pool.submit(render, project, "render")
            printed = [PrintedChapter(c, html, self.url) for c, html in self.pages.items()]
            files = {"book.pdf": make_pdf(printed, *about, is_book=True)}
            for sheet in [each for each in printed if each.chapter.kind in ("sheet", "reference")]:
                files[f"{sheet.chapter.name}.pdf"] = make_pdf([sheet], *about, is_book=False)
        files |= book.without_unused_styles(site_in(rendering.result()))
        return files | {"search.json": book.search_index(files["search.json"], self.chapters)}

    def _refuse_leaks(self, files: Files) -> None:
        """An edition passed this check once, but an exam may have been written since."""
        ours = ("site_libs/", "assets/", "frames/")
        checked = {name: data for name, data in files.items() if not name.startswith(ours)}
        if leaks := Secrets(self.course).leaks_in(checked):
            advice = "Take it out, and if that week is out already, release it again."
            raise CourseError(f"Nothing was published: {'; '.join(leaks)}. {advice}")


def chosen_editions(course: Course, everything: bool) -> list[Edition]:
    """The released weeks, in the order taught. With `everything`, drafts of the others too."""
    schedule = load_schedule(course)
    released = {week: e for week, e in Edition.load_all(course).items() if e.released}
    weeks = [week for week in schedule.order if week in (course.weeks if everything else released)]
    if not weeks:
        raise CourseError("No week is released yet. `pac publish --all` publishes every week.")
    if broken := [why for week, why in unmet_needs(course, schedule).items() if week in weeks]:
        raise CourseError("\n".join(broken))
    require_sound(course, weeks)
    return [released.get(week) or Edition.unverified(course, week, "") for week in weeks]


def read_chapters(course: Course, editions: list[Edition]) -> list[Chapter]:
    """The start page, each week in the order taught, and last the other pages numbered 00."""
    order, found = ["week00", *load_schedule(course).order], {}
    for edition in editions:
        for path, notebook in edition.lectures.items():
            public = PUBLIC.fullmatch(path)
            week = f"week{int(public[1] or public[2]):02}" if public else ""
            # Every edition has the pages numbered 00, and the last one's are used.
            if week in order and (week != "week00" or edition is editions[-1]):
                found[order.index(week), path] = Chapter(path, notebook, edition.week)
    return [found[key] for key in sorted(found, key=lambda k: (found[k].kind == "reference", k))]
