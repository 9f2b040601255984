"""A lecture's deck for Quarto: its .qmd with what that quotes filled in, or else a plain one."""

import re
import shlex
from itertools import pairwise
from urllib.parse import unquote

from yaml import YAMLError, safe_dump, safe_load

from autograder.core.course import Course, CourseError, explained, read_text
from autograder.feedback.formulas import replace_formulas
from autograder.schedule.calendar import load_schedule
from pac_tools.publishing.chapters import (
    Chapter,
    add_picture,
    anchor,
    extract_pictures,
    outputs_html,
)
from pac_tools.publishing.files import PACKAGE
from pac_tools.publishing.markup import in_line, listing, literal, math_html, parse, raw
from pac_tools.publishing.running import run_steps
from pac_tools.release.lectures import without_left_out

HEADER = re.compile(r"\s*---\n(.*?)\n---\n", re.S)
# Other code is matched only to be passed over. A comment goes, or it could make an empty slide.
PART = re.compile(
    r"<!--.*?-->|^```\{python\}\n(?P<python>.*?)^```|(?P<ticks>`+).*?(?P=ticks)"
    r"|\{\{< *(?P<verb>\w+) (?P<name>.*?)>\}\}"
    r"|(?:!\[[^\]]*\]\(|<img [^>]*src=\")(?P<picture>(?!\w+:)[^)\"]*[^)\" ])",
    re.S | re.M,
)
TITLE = re.compile(r"^(`{3,}).*?^\1|^(?P<title>##? )", re.S | re.M)  # not a comment in code
# Spaces after a fence, and a no-break space before a title, which would make either plain text.
UNSEEN_SPACE = re.compile(r"^(```\S*|---)[ \t]+$|^(#+)\xa0", re.M)
NOTES = re.compile(r"^:::+ *\{?\.?notes\b.*?^:::", re.S | re.M)
HEADINGS = "h1, h2, h3, h4"
WRAPPED = {"fragment": '<div class="fragment">{}</div>', "notes": '<aside class="notes">{}</aside>'}


def deck_source(course: Course, chapter: Chapter, lectures: list[Chapter]) -> bytes:
    """The deck as Markdown. Its pictures join `chapter.files`, and `lectures` lend statements."""
    path, own = chapter.path.removesuffix(".ipynb") + ".qmd", {}
    if (course.root / path).exists():
        text = read_text(course.root / path)
        text = UNSEEN_SPACE.sub(lambda found: found[1] or f"{found[2]} ", text)
        if header := HEADER.match(text):
            with explained(f"The header of {path} must be YAML", ValueError, TypeError, YAMLError):
                own = dict(safe_load(header[1]) or {})
            text = "\n" * header[0].count("\n") + text[header.end() :]
        body = _filled(course, chapter, lectures, path, text)
    else:
        body = plain_deck(chapter)
    options = safe_load((PACKAGE / "assets/slides.yml").read_bytes())
    options["include-before-body"] = {"text": chapter.macros}
    if isinstance(formats := own.pop("format", None), dict):
        options |= formats.get("revealjs") or {}
    title, byline = map(literal, title_and_byline(course))
    about = {"title": in_line(chapter.title), "subtitle": title, "search": False}
    about |= {"author": [{"name": {"literal": byline}}]} if byline else {}
    settings = safe_dump(about | own | {"format": {"revealjs": options}})
    return f"---\n{settings}---\n\n{body}".encode()


def title_and_byline(course: Course) -> tuple[str, str]:
    """The course's code and name, and its author and institution, as the schedule gives them."""
    s = load_schedule(course)
    title, byline = filter(None, [s.code, s.name]), filter(None, [s.author, s.institution])
    return " · ".join(title), " · ".join(byline)


def _filled(course: Course, chapter: Chapter, lectures: list[Chapter], path: str, text: str) -> str:
    def place(part: re.Match[str]) -> str:
        line = text.count("\n", 0, part.start()) + 1
        return f"Line {line} of {path}"

    def put_in(part: re.Match[str]) -> str:
        with explained(place(part), CourseError, OSError, ValueError):
            if part["python"]:
                soup = parse(outputs_html(next(outputs), chapter.files))
                extract_pictures(soup, {}, chapter.files)
                is_shown = re.search(r"^#\| *echo: *true", part["python"], re.M)
                code = listing(re.sub(r"(?m)^#\|.*\n", "", part["python"])) if is_shown else ""
                return raw(code + (str(soup) if soup.find() else ""))
            if part["picture"]:
                data = (course.root / "course" / unquote(part["picture"])).read_bytes()
                return part[0].removesuffix(part["picture"]) + add_picture(data, chapter.files)
            if part["verb"] == "statement":
                return raw(_statement(part["name"].strip(' "'), chapter, lectures))
            if part["verb"] in ("figure", "controls", "code", "output"):
                return raw(_from_cell(chapter, part["verb"], *shlex.split(part["name"])[:2]))
            if part["verb"] not in (None, "meta", "kbd", "video"):  # Quarto's own
                raise CourseError("write statement, figure, controls, code or output there")
        return "" if part[0].startswith("<!--") else part[0]

    blocks = [part for part in PART.finditer(text) if part["python"]]
    steps = [(place(part), part["python"]) for part in blocks]
    outputs = iter(run_steps(course, f"deck/{chapter.name}", steps) if steps else [])
    # Without an empty line before its end, a div loses its last paragraph's <p>.
    filled = re.sub(r"(?m)^:::+ *$", r"\n\g<0>", PART.sub(put_in, text))
    filled = _with_left_out_named(filled, [*load_schedule(course).order, f"week{chapter.name[:2]}"])
    return replace_formulas(filled, lambda _, formula: in_line(math_html(formula, chapter.numbers)))


def _with_left_out_named(text: str, taught: list[str]) -> str:
    """A slide that cites a lecture which is left out says so. The speaker's notes do not count."""
    starts, slides = [found.start() for found in TITLE.finditer(text) if found["title"]], []
    for start, end in pairwise([0, *starts, len(text)]):
        shown = NOTES.sub("", text[start:end]).rstrip()
        line = without_left_out(shown, taught).removeprefix(shown)
        slides.append(text[start:end] + (line and f"\n\n::: small{line}\n:::\n\n"))
    return "".join(slides)


def _statement(name: str, chapter: Chapter, lectures: list[Chapter]) -> str:
    def named(lecture: Chapter) -> list[str]:
        return [html for names, html in lecture.statements if anchor(name) in map(anchor, names)]

    found = named(chapter) or [each.macros + html for each in lectures for html in named(each)]
    if len(found) != 1:
        known = "; ".join(names[0] for names, _ in chapter.statements) or "none"
        how_many = "more than one statement is" if found else "no statement is"
        raise CourseError(f'{how_many} called "{name}". Those of this lecture are: {known}')
    for path in re.findall(r'src="(figures/[^"]*)', found[0]):  # a borrowed one brings its pictures
        chapter.files[path] = next(c.files[path] for c in [chapter, *lectures] if path in c.files)
    return found[0]


def _from_cell(chapter: Chapter, verb: str, name: str = "", which: str = "") -> str:
    if len(cells := [cell for cell in chapter.cells if name in cell.names]) != 1:
        how_many = "more than one cell" if cells else "no cell"
        raise CourseError(f'{chapter.path} has {how_many} with the id or tag "{name}"')
    html = listing(cells[0].source) if verb == "code" else cells[0].html
    if verb == "figure":
        pictures = parse(html).select("img")
        for picture in pictures:
            picture["class"] = "plot"
        html = "".join(map(str, pictures[int(which) - 1 : int(which)] if which else pictures))
    if not parse(html).find() or (verb == "controls" and cells[0].kind != "controls"):
        raise CourseError(f'the cell "{name}" has no {verb} {which}'.strip() + ", or was not run")
    return html


def plain_deck(chapter: Chapter) -> str:
    """The slides as Markdown. One that has no heading of its own repeats the last."""
    typed = any(cell.slide_type in ("slide", "subslide") for cell in chapter.cells)
    title, parts = chapter.title, []
    for slide in _by_slide_type(chapter) if typed else _by_outline(chapter):
        soup = parse(slide)
        if heading := soup.find(HEADINGS.split(", "), recursive=False):
            title = heading.extract().decode_contents()
            parts.append(f"## {in_line(title)}" + " {.divider}" * (not soup.find()))
        elif soup.find():
            parts.append(f"## {in_line(title)}")
        parts.append(raw(str(soup)) if soup.find() else "")
    return "\n\n".join(parts)


def _by_slide_type(chapter: Chapter) -> list[str]:
    slides = [""]
    for cell in chapter.cells:
        if cell.slide_type in ("slide", "subslide"):
            slides.append("")
        if cell.slide_type != "skip":
            code = listing(cell.source) if cell.kind == "code" else ""
            slides[-1] += WRAPPED.get(cell.slide_type, "{}").format(code + cell.html)
    return slides


def _by_outline(chapter: Chapter) -> list[str]:
    """A slide for each heading, statement, figure and set of controls."""
    slides: list[str] = []
    for cell in chapter.cells:
        if cell.slide_type not in ("skip", "notes"):
            shown = f"{HEADINGS}, .statement, .explorer, img:not(.explorer *), iframe"
            slides += map(str, parse(cell.html).select(shown))
    return slides
