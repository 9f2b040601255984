"""`pac publish`: the steps from the released weeks to site/."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

from joblib import cpu_count

from autograder.core.course import Course, CourseError
from autograder.core.records import read_record, write_record
from pac_tools.building.secrets import Secrets
from pac_tools.publishing.book import book_page, chapter_html, link_targets
from pac_tools.publishing.browser import print_deck, served_assets
from pac_tools.publishing.contents import chosen_editions, read_chapters
from pac_tools.publishing.decks import deck_source, title_and_byline
from pac_tools.publishing.files import LISTING, PACKAGE, Files, cached, read_folder, update_folder
from pac_tools.publishing.markup import fill
from pac_tools.publishing.practice import pool_script
from pac_tools.publishing.printing import PrintedChapter, make_pdf
from pac_tools.publishing.quarto import render, run_quarto
from pac_tools.publishing.running import add_frames
from pac_tools.publishing.search import search_index
from pac_tools.publishing.standalone import file_name, standalone_files
from pac_tools.publishing.styles import without_unused_styles

MOST_AT_ONCE = 4  # kernels or browsers


class Site:
    """The site of a course. `url` is where it will be served, or None for the last one given."""

    def __init__(
        self, course: Course, everything: bool, url: str | None, say: Callable[[str], None]
    ) -> None:
        self.course, self.say, self.folder = course, say, course.root / "site"
        self.quarto = run_quarto(course.root, "--version")
        is_in_use = self.folder.is_file() or (self.folder / "index.html").exists()
        if is_in_use and not (self.folder / LISTING).exists():
            raise CourseError(f"{self.folder} was not made by `pac publish`. Move it away first.")
        self.url = read_record(course, "site").get("url", "") if url is None else url
        self.editions = chosen_editions(course, everything, say)
        self.chapters = read_chapters(course, self.editions)
        self.lectures = [chapter for chapter in self.chapters if chapter.kind == "lecture"]
        self.pool = ThreadPoolExecutor(min(cpu_count(), MOST_AT_ONCE))

    def publish(self) -> None:
        """site/ is touched last, so it stays as it was if anything fails."""
        files = standalone_files(self.editions, self.chapters, self.url)
        self._refuse_leaks(files)  # before minutes are spent on drawing
        wheel = next(name.split("/")[-1] for name in files if name.endswith(".whl"))
        self.say("Drawing the frames and the slides' pictures.")
        list(self.pool.map(partial(add_frames, self.course), self.chapters))
        project, shown = self._project(wheel), served_assets()
        for chapter in self.chapters:
            shown |= chapter.files
            for week in [cell.source for cell in chapter.cells if cell.kind == "practice"]:
                shown[f"practice/{week}.js"] = pool_script(int(week))
            code = [cell for cell in chapter.notebook["cells"] if cell["cell_type"] == "code"]
            if chapter.kind == "lecture" and code and not any(c.get("outputs") for c in code):
                self.say(f"{chapter.path} was saved without outputs, so it has no figures.")
        tools = self.quarto, read_folder(PACKAGE, "*.py", "assets/*")
        inputs = tools, self.url, project, [shown[name] for name in shown if "practice" in name]
        files |= shown | cached(self.course, "site", inputs, lambda: self._render(project, shown))
        self._refuse_leaks(files)
        state = "is ready" if update_folder(self.folder, files) else "was up to date"
        write_record(self.course, "site", {"url": self.url})
        names = ", ".join(edition.week for edition in self.editions)
        self.say(f"site/ {state}: {names}. Its first page is site/index.html.")
        if not self.url:
            self.say(
                "Once you give its address with --url, its notebooks fetch pac_lib themselves."
            )

    def _project(self, wheel: str) -> Files:
        """What Quarto makes the pages and the decks from."""
        decks = self.pool.map(
            partial(deck_source, self.course, lectures=self.lectures.copy), self.lectures
        )
        places = link_targets(self.chapters)
        for e in self.editions:
            places[f"release/{e.week}/{e.week}.ipynb"] = f"notebooks/{e.week}.ipynb"
            places |= {path: f"notebooks/{quote(file_name(e, path))}" for path in e.files}
        self.pages = {chapter: chapter_html(chapter, places) for chapter in self.chapters}
        pages = {
            c.kind: [other for other in self.pages if other.kind == c.kind] for c in self.pages
        }
        title, byline = title_and_byline(self.course)
        about = {"title": title, "byline": byline, "url": self.url, "pages": pages, "wheel": wheel}
        downloads = fill("downloads.md", editions=self.editions, file_name=file_name, **about)
        texts = {f"{c.name}.md": book_page(c, html) for c, html in self.pages.items()}
        texts["downloads.md" if "home" in pages else "index.md"] = downloads
        texts["_quarto.yml"] = fill("_quarto.yml", **about)
        project = {
            f"{c.name}-slides.md": deck for c, deck in zip(self.lectures, decks, strict=True)
        }
        return project | {name: text.encode() for name, text in texts.items()}

    def _render(self, project: Files, shown: Files) -> Files:
        """The pages, the decks and all the PDFs. `shown` is what the decks load."""
        self.say("Making the pages, the slides and the PDFs.")
        rendering, about = (
            self.pool.submit(render, project, "render"),
            title_and_byline(self.course),
        )
        printed = [PrintedChapter(chapter, html, self.url) for chapter, html in self.pages.items()]
        files = {"book.pdf": make_pdf(printed, *about, is_book=True)}
        for sheet in [each for each in printed if each.chapter.kind in ("sheet", "reference")]:
            files[f"{sheet.chapter.name}.pdf"] = make_pdf([sheet], *about, is_book=False)
        for name, data in rendering.result().items():
            if name.startswith("_site/") and not name.endswith(".map"):
                files[name.removeprefix("_site/")] = data
        files["search.json"] = search_index(files["search.json"], self.chapters)
        files = without_unused_styles(files)
        decks = [f"{chapter.name}-slides.html" for chapter in self.lectures]
        results = self.pool.map(partial(print_deck, files | shown), decks)
        for deck, (pdf, problems) in zip(decks, results, strict=True):
            files[deck.removesuffix("html") + "pdf"] = pdf
            for problem in problems:
                if "”: a formula is broken" in problem:
                    raise CourseError(f"{deck}: {problem}")
                self.say(f"{deck}: {problem}")
        return files

    def _refuse_leaks(self, files: Files) -> None:
        """An edition passed this check once, but an exam may have been written since."""
        ours = ("site_libs/", "assets/", "frames/")
        checked = {name: data for name, data in files.items() if not name.startswith(ours)}
        if leaks := Secrets(self.course).leaks_in(checked):
            advice = "Take it out, and if that week is out already, release it again."
            raise CourseError(f"Nothing was published: {'; '.join(leaks)}. {advice}")
