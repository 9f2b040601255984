"""From a notebook to HTML, links and a deck's source. Nothing here needs Quarto or a kernel."""

import itertools
import json
import re
import shutil
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_output

from autograder.core.course import Course, CourseError
from pac_tools.publishing.book import chapter_html, link_targets, search_index
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.decks import deck_source, plain_deck
from pac_tools.publishing.drawing import thinned
from pac_tools.publishing.markup import parse
from pac_tools.publishing.printing import PrintedChapter
from tests.pac_tools.publishing.odd_course import FORMULAS, first_lecture, shown
from tests.pac_tools.publishing.support import PIXEL, WIDGET, code, notebook, text
from tests.support import ROOT


def chapter(*cells):
    return Chapter("course/02-x.ipynb", notebook(*cells))


def page(*cells):
    read = chapter(*cells)
    return parse(chapter_html(read, link_targets([read])))


def test_a_proof_runs_to_its_mark_even_across_cells():
    soup = page(text("a\n\n**Proof.** b"), code("1"), text("c ∎\n\nd\n\n**Proof.** e\n\nf"))
    proofs = [[p.text for p in proof("p")] for proof in soup.select(".argument")]
    assert proofs == [["Proof. b", "c ∎"], ["Proof. e"]]


def test_mentions_lead_to_published_statements_only():
    source = "> **Lemma 2.1** (Markov's inequality; proved here). A.\n\n**Lemma 2.2.** B."
    soup = page(
        text(source),
        text(
            "Lemma 2.1. Lemma 2.10, Lemma 3.1, Lemmas 3.1 and 2.2, Markov's inequality, "
            "lecture 3, `Lemma 2.1`, $\\text{Lemma 2.1}$, [Lemma 2.1](https://example.edu), "
            "Mohri's Lemma 2.2, <a href='03-gone.ipynb'>gone</a>"
        ),
    )
    assert [(link.text, link["href"]) for link in soup("a")] == [
        ("Lemma 2.1", "02-x.html#lemma-2-1"),
        ("2.2", "02-x.html#lemma-2-2"),
        ("Markov’s inequality", "02-x.html#lemma-2-1"),
        ("Lemma 2.1", "https://example.edu"),
    ]


def test_a_cited_label_gets_a_number_that_no_tag_has():
    soup = page(text(r"\eqref{b} \ref{a} $$x \tag{1} \label{a}$$ $$y \label{b}$$ $$z \label{c}$$"))
    formulas = [formula.text[2:-2].strip() for formula in soup.select(".math")]
    assert formulas == [r"\text{(2)}", r"\text{1}", r"x \tag{1}", r"y \tag{2}", "z"]


def test_a_formula_in_a_quotation_loses_only_the_quotation_marks():
    soup = page(text("> **Claim.**\n> $$a\n> > b$$"))
    assert soup.select_one(".math").text.split() == ["\\[a", ">", "b\\]"]


def test_every_formula_is_drawn_for_the_pdf():
    read = Chapter(
        "course/01-x.ipynb", json.loads(json.dumps(first_lecture()).replace("figures/", "//"))
    )
    printed = parse(PrintedChapter(read, chapter_html(read, {}), "").html)
    assert len(printed.select("[data-call]")) == len(FORMULAS) + 1  # and the theorem's


def test_an_output_that_needs_a_kernel_says_so():
    cell = code("interact(f)")
    cell.outputs = [new_output("display_data", {WIDGET: {}})]
    assert "needs a running notebook" in page(cell).text


def test_a_bare_address_is_a_link_wherever_it_stands_but_never_twice():
    soup = page(text("- http://a.test/x - one\n\nhttp://b.test. [http://c.test](http://d.test)"))
    assert [a["href"] for a in soup("a")] == ["http://a.test/x", "http://b.test", "http://d.test"]


def test_an_output_that_only_restyles_jupyter_shows_nothing():
    styles = "<link href='//fonts.test'><style>p{color:red}</style><script>configure()</script>"
    assert not parse(chapter(shown(text_html=styles)).cells[0].html).find()
    assert page(shown(text_html=f"{styles}<p id=plot></p>")).iframe


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        ('style="width: 55%"', "55%"),
        ('style="max-width:90%;width:200px" width=800', "25%"),
        ("width=25%", "25%"),
        ("width=400 height=300", "50%"),
        ("width=2000", "100%"),
    ],
)
def test_a_picture_keeps_its_share_of_the_column_on_paper(typed, share):
    read = chapter(text(f'<img src="data:image/png;base64,{PIXEL}" {typed}>'))
    assert parse(PrintedChapter(read, chapter_html(read, {}), "").html).img["width"] == share


def test_a_formula_too_wide_to_read_on_paper_leaves_a_pointer():
    read = chapter(text(f"$${'+'.join('x' * 30)}$$ $${'+'.join('y' * 90)}$$"))
    printed = parse(PrintedChapter(read, chapter_html(read, {}), "").html)
    assert len(printed.select("[data-call]")) == 1 and "web book: 02-x.html" in printed.text


def test_a_plain_slide_takes_its_own_heading_even_after_a_picture():
    cells = [text("## One"), text(f"![logo](data:image/png;base64,{PIXEL})\n\n## Two\n\nText")]
    for cell in cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    assert re.findall(r"(?m)^## (\w+)", plain_deck(chapter(*cells))) == ["One", "Two"]


def test_controls_are_known_by_their_still_and_what_their_cell_printed_stays():
    ours, theirs = code("show_controls()", prints="Best: 171"), code("countries.explore()")
    html = f'<div class="pac-still"><p>Run me</p><img src="data:image/png;base64,{PIXEL}"></div>'
    ours.outputs += [new_output("display_data", {WIDGET: {}, "text/plain": ""})]
    ours.outputs += [new_output("display_data", {"text/html": html})]
    controls, other = chapter(ours, theirs).cells
    assert (controls.kind, other.kind) == ("controls", "code")
    assert parse(controls.html).text == "Best: 171" and parse(controls.html).img


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (r"$\frac{1}{$", "MathJax cannot set .*Missing close brace"),
        ("![a](attachment:gone.png)", "it shows attachment:gone.png"),
        ('<video src="film.mp4"></video>', "it shows film.mp4"),
        ("![a](data:image/png;base64,AAAA)", "one of its pictures cannot be read"),
    ],
)
def test_what_cannot_be_shown_is_named_with_its_cell(source, complaint):
    with pytest.raises(CourseError, match=f"Cell 2 of course/02-x.ipynb: {complaint}"):
        read = chapter(text("# Title"), text(source))
        PrintedChapter(read, chapter_html(read, {}), "")


def test_the_search_index_shows_a_formula_truly_or_not_at_all():
    read = chapter(text(r"> **Lemma 2.1**. $2^m \le \delta$ and $\frac 1m$."))
    (entry,) = json.loads(search_index(b"[]", [read]))
    assert entry["text"] == "Lemma 2.1. 2^m ≤ δ and [formula]."


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "course").mkdir()
    shutil.copy(ROOT / "course/schedule.toml", tmp_path / "course")
    lecture = chapter(
        text("> **Definition (growth, size).** Big.\n\n> **Claim.** A.\n\n> **Claim.** B."),
        text("> **Lemma 2.1** (two gaps; proved here). Small."),
        code("plot()", "curve", shows="A curve"),
        code("x = 1", "quiet"),
    )

    def source(typed):
        (tmp_path / "course/02-x.qmd").write_bytes(
            typed.encode("utf-8-sig").replace(b"\n", b"\r\n")
        )
        course = Course(tmp_path)
        return deck_source(course, lecture, [lecture]).decode()

    return source


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{{< statement "Lemma 2.1" >}}', "Small"),
        ("{{< statement two gaps >}}", "Small"),
        ('{{< statement "growth, size" >}}', "Big"),
        ("{{< figure curve >}}", "A curve"),
        ("{{< code quiet >}}", "x = 1"),
        ("`{{< figure gone >}}`", "figure gone"),
    ],
)
def test_a_deck_takes_from_the_notebook_by_name(deck, line, words):
    assert words in deck(f"## A title\n\n{line}\n")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{{< statement "Lemma 2.2" >}}', 'no statement is called "Lemma 2.2"'),
        ('{{< statement "Claim" >}}', "more than one statement"),
        ("{{< figure gone >}}", 'no cell with the id or tag "gone"'),
        ("{{< figure curve 2 >}}", "has no figure 2"),
        ("{{< figure quiet >}}", "has no figure"),
        ("{{< controls curve >}}", "has no controls"),
        ("{{< figur curve >}}", "write statement, figure"),
        ("![a](gone.png)", "gone.png"),
    ],
)
def test_a_name_that_is_gone_stops_the_deck(deck, line, complaint):
    with pytest.raises(CourseError, match=f"Line 5 of course/02-x.qmd: .*{re.escape(complaint)}"):
        deck(f"---\ntitle: T\n---\n\n{line}\n")


def test_a_slide_that_cites_a_lecture_which_is_left_out_says_so(deck):
    slides = ["## A\n\nLecture 77.\n\n```python\n# no title\n```", "# B\n\nLecture 2."]
    slides.append("## C\n\n::: notes\nLecture 78.\n:::")
    made = deck("\n\n".join(slides))
    assert made.count("not part of this course") == 1
    assert re.search(r"(?s)no title\n```.*Lecture 77 is not part of this course.*# B", made)


def test_a_busy_computer_does_not_make_a_sound_formula_fail(monkeypatch):
    monkeypatch.setattr("autograder.feedback.formulas.SECONDS_IN_ALL", 1)
    seconds = itertools.count(step=10)
    clock = SimpleNamespace(monotonic=lambda: next(seconds))
    monkeypatch.setattr("autograder.feedback.formulas.time", clock)
    read = chapter(text("$busy$ and $slow$"))
    assert PrintedChapter(read, chapter_html(read, {}), "").html.count("data-call") == 2


def test_a_large_grid_keeps_the_start_and_what_the_text_asks_for():
    labels = {"m": [str(m) for m in range(1, 13)], "seed": [str(n) for n in range(20, 60)]}
    starts = {"m": "4", "seed": "33"}
    kept = thinned(labels, starts, ["7"], most=40)
    assert 20 < len(kept["m"]) * len(kept["seed"]) <= 40
    assert {"1", "4", "7", "12"} <= set(kept["m"]) and "33" in kept["seed"]
    assert thinned(labels, starts, ["7"], most=480) == labels
    for name, row in thinned(labels, starts, ["7"], most=1).items():
        assert len(row) == 2 and starts[name] in row  # every control still moves


def test_a_borrowed_statement_brings_its_picture(tmp_path):
    (tmp_path / "course").mkdir()
    shutil.copy(ROOT / "course/schedule.toml", tmp_path / "course")
    stated = text("> **Lemma 1.1.** See ![it](attachment:p).")
    stated.attachments = {"p": {"image/jpg": PIXEL}}
    lender, lecture = Chapter("course/01-y.ipynb", notebook(stated)), chapter(text("Nothing."))
    (tmp_path / lecture.path).with_suffix(".qmd").write_text('{{< statement "Lemma 1.1" >}}')
    deck_source(Course(tmp_path), lecture, [lender, lecture])
    assert lecture.files == lender.files != {}
