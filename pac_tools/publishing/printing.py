"""The book or a problem sheet as a PDF: the pages' HTML, through Pandoc and Typst.

MathJax draws the formulas, as it does in JupyterLab. assets/print.lua and print.typ do the layout.
"""

import base64
import re
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag

from autograder.core.course import CourseError
from autograder.feedback.formulas import Formula, typeset
from autograder.feedback.markdown import DEFINITION
from pac_tools.publishing.chapters import Chapter, add_picture
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import parse, to_html
from pac_tools.publishing.practice import questions
from pac_tools.publishing.quarto import render

# Code that says less than its figure does.
ONLY_PLOTS = re.compile(r"plots\.\w+\(.*\)|(?s:.*\bexplore\(.*)")
PANDOC = (
    "pandoc print.html --from=html-auto_identifiers --output=print.typ "
    "--lua-filter=assets/print.lua --template=assets/print.typ"
)
WIDTH = re.compile(r"(?<!-)width: *(\d+(?:\.\d+)?)(?:(%)|px|$)")
UNPRINTABLE = "iframe, video, audio, object, embed, canvas, svg, img[src*='//'], .too-wide"
WIDEST_FORMULA = 250  # in ex. A wider one would be set at under two fifths of its size.

_typeset_before: dict[Formula, str] = {}


class PrintedChapter:
    """A chapter for paper. What its page folds away goes to the back, under a number."""

    def __init__(self, chapter: Chapter, html: str, url: str) -> None:
        self.chapter, self.files = chapter, dict(chapter.files)
        soup = parse(f'{chapter.macros}<h1 id="page-{chapter.name}">{chapter.title}</h1>{html}')
        for part in soup.select(".practice"):
            week = int(re.sub(r"\D", "", str(part["data-pool"])))
            for title, (question,) in questions(week, draws=1).items():
                asked, working = to_html(f"**{title}.** {question.text}"), to_html(question.working)
                part.append(parse(f"<details><summary>{asked}</summary>{working}</details>"))
        self._draw_formulas(soup)
        page = f"{url}/{chapter.name}.html".lstrip("/")
        pointer = '<div class="elsewhere">{} in the web book: <code>' + page + "</code></div>"
        for part in soup.select(".explorer"):
            part.replace_with(parse(pointer.format("The controls are")))
        for part in soup.select(UNPRINTABLE):
            part.replace_with(parse(pointer.format("What belongs here cannot be printed. It is")))
        for picture in soup.select("img"):  # a page's column is 800 pixels wide
            if width := WIDTH.search(f"{picture.get('style')}; width: {picture.get('width')}"):
                picture["width"] = f"{min(float(width[1]) / (1 if width[2] else 8), 100):g}%"
            del picture["height"]
        for part in soup.select("img.plot, pre.printout, p.try-it, p.elsewhere"):
            part.wrap(soup.new_tag("div", attrs={"class": " ".join(part.attrs.pop("class"))}))
        for part in soup.select("h4" if chapter.kind == "lecture" else "h2, h3"):
            part["class"] = "unlisted"
        self.answers: list[Tag] = []
        for fold in soup.select("details"):
            self._unfold(fold)
        for part in soup.select("div[hidden], style"):
            part.decompose()
        self.title, self.html = soup.select("h1")[0].decode_contents(), str(soup)

    def _draw_formulas(self, soup: BeautifulSoup) -> None:
        spans = soup.select("span.math")
        formulas = [Formula(span.text[2:-2], "display" in span["class"]) for span in spans]
        for span, html in zip(spans, _typeset(formulas), strict=True):
            if html.startswith("<code") and not span.find_parent(class_="macros"):
                cell = span.find_previous(attrs={"data-cell": True}) or {"data-cell": 1}
                broken = parse(html).select("code")[0]
                raise CourseError(
                    f"Cell {cell['data-cell']} of {self.chapter.path}: MathJax cannot set "
                    f"{' '.join(broken.text.split())[:80]}: {broken['title']}."
                )
            span.clear()
            span["class"] = "apart" if "display" in span["class"] else "inline"
            if picture := re.search(r'<img src="[^,]*,([^"]*)', html):
                # On paper, the outline that thickens the letters on a screen makes them bold.
                svg = base64.b64decode(picture[1]).replace(b"width: 3px", b"width: 0")
                rise, width, height = re.findall(r"(?:align|width|height): (\S+)ex", html)[-3:]
                span["data-call"] = f'"{add_picture(svg, self.files)}", {width}, {height}, {rise}'
                if float(width) > WIDEST_FORMULA:
                    span["class"] = "too-wide"

    def _unfold(self, fold: Tag) -> None:
        summary = fold.summary.extract() if fold.summary else parse("<p>Details</p>").select("p")[0]
        fold.name = summary.name = "div"
        if "code" in fold.get_attribute_list("class"):
            if ONLY_PLOTS.fullmatch(fold.text):
                fold.extract()
        elif summary.text.startswith(("Aside", "Proof")):
            fold.insert(0, summary)
        else:
            kind = "Hint" if summary.text.strip(". ") == "Hint" else "Answer"
            key = f"{self.chapter.name}-{len(self.answers)}"
            about: dict[str, Any] = {"data-key": key, "data-what": kind}
            fold.attrs, summary.attrs = about | {"class": "answer"}, about | {"class": "question"}
            self.answers.append(fold.replace_with(summary))
            if kind == "Hint":
                summary.clear()


def _typeset(formulas: list[Formula]) -> list[str]:
    """Half of a book's formulas are repeats, which look the same unless a macro is defined."""
    if any(DEFINITION.search(each.tex) or "\\require" in each.tex for each in formulas):
        return typeset(formulas, patience=60)
    new = list(set(formulas) - _typeset_before.keys())
    _typeset_before.update(zip(new, typeset(new, patience=60), strict=True))
    return [_typeset_before[formula] for formula in formulas]


def make_pdf(chapters: list[PrintedChapter], title: str, byline: str, is_book: bool) -> bytes:
    """The book has a cover and contents. Anything else has only a line above its title."""
    parts = [chapter.html for chapter in chapters]
    if answered := [chapter for chapter in chapters if chapter.answers]:
        parts.append("<h1>Answers and hints</h1>")
    for chapter in answered:
        parts.append(f'<h2 class="unlisted">{chapter.title}</h2>' if is_book else "")
        parts += map(str, chapter.answers)
    head = f'<title>{escape(title)}</title><meta name="byline" content="{escape(byline)}">'
    files: Files = {"print.html": f"<head>{head}</head><body>{''.join(parts)}</body>".encode()}
    for chapter in chapters:
        files |= {name: data for name, data in chapter.files.items() if "frames/" not in name}
    layout = "book" if is_book else chapters[0].chapter.kind
    made = render(files, f"{PANDOC} --variable={layout}", "typst compile print.typ")
    return made["print.pdf"]
