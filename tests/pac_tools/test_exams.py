"""Setting exams and quizzes, remembering them, and printing them."""

import re
import shutil
from itertools import combinations, product
from random import Random
from statistics import pvariance

import pypdfium2
import pytest
from matplotlib.figure import Figure

from autograder.core.course import Course
from pac_lib.practice import draw
from pac_lib.practice.catalogue import WEEKS as KINDS
from pac_lib.practice.question import table
from pac_tools.exams import printing, questions
from pac_tools.exams.choosing import choose_questions, most_even
from pac_tools.exams.history import History, Sitting
from pac_tools.publishing.practice import POOL
from pac_tools.upgrade.old import exam_history
from tests.support import ROOT, copy_course, pac

WEEKS = sorted(int(path.name[4:]) for path in ROOT.glob("source/week*"))
ADDED = """
## 9. Żółw & #hare [1] @ 50% (hard)

Is $\\lvert a\\rvert < 1{,}000$? Say why] #here.

### Hint

Think.

### Solution

Only by good luck.

### Rubric

- 7 points: says so.
"""
needs_quarto = pytest.mark.skipif(not shutil.which("quarto"), reason="needs Quarto")


@pytest.fixture
def whole(tmp_path):
    """A course with every week, and a fixed secret."""
    course = copy_course(tmp_path / "course", [f"week{week:02}" for week in WEEKS])
    shutil.copy(ROOT / "staff/numbers.jsonl", course.root / "staff")
    History(secret="for tests").save(course)
    return course


@pytest.fixture
def unchecked(whole, monkeypatch):
    """That course, whose PDFs hold their Markdown, and whose references are taken on trust."""
    monkeypatch.setattr(printing, "_typeset", lambda course, source, size: source.encode())
    monkeypatch.setattr("pac_tools.exams.printing.quarto_version", lambda: "quarto")
    monkeypatch.setattr("pac_tools.references.require_sound", lambda *given, **named: None)
    return whole


def exam(course, command):
    pac(course, "exam", *command.split())
    return History.load(course).sittings[-1]


def papers(course):
    return {path.name: path.read_bytes() for path in course.root.glob("exams/*")}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def teach(course, weeks):
    path = course.root / "course/schedule.toml"
    text = re.sub(r"(?m)^syllabus.*", "", path.read_text("utf-8"))
    path.write_text(f"syllabus = {weeks}\n{text}", "utf-8")


def pdf_pages(data):
    with pypdfium2.PdfDocument(data) as document:
        return [page.get_textpage().get_text_range() for page in document]


def points_by_week(asked):
    return {
        week: sum(q.points for q in asked if q.week == week) for week in {q.week for q in asked}
    }


@pytest.mark.parametrize("taught", [WEEKS, WEEKS[:10], [1, 2, 3, 4, 5, 10]])
def test_a_midterm_a_final_and_a_make_up_are_even_and_share_no_question(unchecked, taught):
    teach(unchecked, taught)
    sittings = [exam(unchecked, command) for command in ("midterm", "final", "final --seed 2")]
    half = taught[: (len(taught) + 1) // 2]
    for sitting, weeks in zip(sittings, (half, taught, taught), strict=True):
        points = points_by_week(asked := sitting.variants[0] + sitting.proofs)
        assert set(points) == set(weeks) - {9}  # the lab has no questions
        assert max(points.values()) - min(points.values()) <= 1
        assert 0.7 <= sum(question.minutes for question in asked) / sitting.minutes <= 0.8
        assert len(sitting.proofs) >= 3
        assert taught == WEEKS or all("**(c)**" in proof.text for proof in sitting.proofs)
        stated = re.findall(r"\*\*\w+ (\d+)\.\d+", sitting.facts)
        assert stated and set(map(int, stated)) <= set(weeks)
    for one, other in combinations(sittings, 2):
        assert not {q.name for q in one.proofs} & {q.name for q in other.proofs}
        assert not {q.text for q in one.variants[0]} & {q.text for q in other.variants[0]}


@pytest.mark.parametrize(
    ("weeks", "minutes", "spread"),
    [(range(1, 8), 90, 1), (range(1, 5), 75, 1), (range(1, 7), 90, 2), (range(11, 15), 60, 2)],
)
def test_the_weeks_are_even_whatever_the_seed(weeks, minutes, spread):
    problems = [(w, each) for w in weeks for each in questions.bank_problems(Course(ROOT), w)]
    bank = [questions.proof_lengths(*problem) for problem in problems]
    new, proved = Sitting(name="", seed=1, term="", weeks=weeks, minutes=minutes), set()
    for seed in range(120 // len(weeks)):
        points = points_by_week(asked := choose_questions(bank, new, [], [], Random(seed)))
        assert set(points) == set(weeks)
        assert max(points.values()) - min(points.values()) <= spread
        assert 0.7 <= round(sum(question.minutes for question in asked) / minutes, 6) <= 0.8
        proved |= {question.week for question in asked if question.title}
    assert proved == set(weeks)  # or students could guess where the proofs will be


@pytest.mark.parametrize("minutes", [40, 50, 60, 75])
def test_no_paper_that_keeps_the_rules_is_more_even(minutes):
    def offers(week):
        short = questions.ExamQuestion(
            week=week, name="", text="", solution="", points=3, minutes=4
        )
        proofs = [{"title": "Proof", "points": n, "minutes": 1.6 * n} for n in (5 + week, 10)]
        sets = [[], *([short.model_copy(update=proof)] for proof in proofs)]
        return [[short] * n + some for n in range(4) for some in sets if n or some]

    def keeps_the_rules(paper):
        time, proving = sum(q.minutes for q in paper), sum(q.minutes for q in paper if q.title)
        return 0.7 <= round(time / minutes, 6) <= 0.8 and 1 <= round(3 * proving / time, 6) <= 2

    weeks = [offers(week) for week in (1, 2, 3)]
    papers = filter(keeps_the_rules, (sum(choice, []) for choice in product(*weeks)))
    least = min(pvariance(points_by_week(paper).values()) for paper in papers)
    chosen = most_even([[(0, asked) for asked in week] for week in weeks], minutes)
    assert keeps_the_rules(chosen) and pvariance(points_by_week(chosen).values()) == least


def test_every_short_kind_has_numbers_that_the_website_does_not_show():
    rng = Random(0)
    for week in WEEKS:
        for kind in KINDS.get(week, ()):
            drawn = [questions.draw_short(week, kind, rng) for _ in range(40)]
            assert len({q.numbers for q in drawn} - questions.published(week)) >= 5, drawn[0].name


def test_numbers_in_another_order_are_the_same_question_but_other_signs_are_not():
    def numbers(given, first, second):
        text = f"Take ${given}$.{table({'point': [1, 2], 'x': first, 'y': second})}How many?"
        fields = {"week": 1, "name": "kind", "solution": "", "points": 3, "answer": "1"}
        return questions.ExamQuestion(text=text, **fields).numbers

    one = numbers("4, 5", ["+1", "-1"], [2, 3])
    assert one == numbers("5, 4", ["-1", "+1"], [3, 2])
    assert one != numbers("4, 5", ["-1", "+1"], [2, 3])
    assert one != numbers("4, -5", ["+1", "-1"], [2, 3])


def test_variants_have_numbers_of_their_own_that_the_website_does_not_show(unchecked):
    sitting = exam(unchecked, "final --variants 3")
    for shorts in zip(*sitting.variants, strict=True):
        (week, kind), *others = {(short.week, short.name) for short in shorts}
        texts = {short.text for short in shorts}
        assert not others and len(texts) == 3
        assert not texts & {draw(week, kind, seed).text for seed in range(POOL)}


def test_each_course_has_its_own_questions(unchecked):
    first = []
    for _ in range(2):
        shutil.rmtree(unchecked.root / "records")
        shutil.rmtree(unchecked.root / "exams", ignore_errors=True)
        first.append(exam(unchecked, "midterm").variants)
    assert first[0] != first[1]


def test_a_paper_holds_no_answer_and_states_what_it_cites_as_the_lecture_does(unchecked):
    sitting = exam(unchecked, "resit --weeks 1-5 --minutes 90")
    paper, key = (papers(unchecked)[f"resit-seed1-A{end}.pdf"].decode() for end in ("", "-key"))
    secrets = [question.solution for question in sitting.variants[0]]
    secrets += [text for q in sitting.proofs for text in (q.hint, q.solution, q.rubric)]
    assert all(secret in key and secret not in paper for secret in secrets)
    for cited in re.findall(r"(?:Theorem|Lemma|Corollary|Proposition) \d+\.\d+", key):
        assert f"**{cited}" in paper
    edit(unchecked.root / "course/02-uniform-convergence.ipynb", "independent or not", "any at all")
    assert "any at all" in exam(unchecked, "midterm").facts


def test_a_shortened_proof_keeps_just_the_rubric_of_its_parts():
    for week in WEEKS:
        for problem in questions.bank_problems(Course(ROOT), week):
            for proof in questions.proof_lengths(week, problem):
                points = re.findall(r"(?m)^- (\d+) points?:", proof.rubric)
                assert sum(map(int, points)) == proof.points
                parts = re.findall(r"\*\*(\(\w\))\*\*", proof.text)
                assert set(re.findall(r": (\(\w\)) ", proof.rubric)) == set(parts)
    first = questions.proof_lengths(1, questions.bank_problems(Course(ROOT), 1)[0])[0]
    assert "(c)" not in first.text and "Wrong turn" in first.rubric


def test_a_paper_is_never_replaced_and_a_killed_run_is_finished(unchecked):
    sitting, before = exam(unchecked, "midterm --variants 2"), papers(unchecked)
    for proof in sitting.proofs:
        edit(unchecked.staff(f"week{proof.week:02}") / "bank.md", proof.title, "Edited")
    (unchecked.root / "exams/midterm-seed1-B-key.pdf").unlink()
    assert "keeps its questions" in pac(unchecked, "exam", "midterm")
    assert papers(unchecked) == before
    assert "written already" in pac(unchecked, *"exam midterm --seed 1 --weeks 2".split(), status=1)
    exam(unchecked, "midterm --weeks 1-3 --minutes 50")
    assert papers(unchecked).items() > before.items()


def test_a_proof_is_included_once_until_its_draft_is_discarded(unchecked):
    assert "3.2" in [proof.name for proof in exam(unchecked, "midterm --include 3.2").proofs]
    assert "on midterm-seed1" in pac(unchecked, "exam", "final", "--include", "3.2", status=1)
    pac(unchecked, "exam", "midterm", "--seed", 1, "--discard")
    assert not papers(unchecked)
    assert "3.2" in [proof.name for proof in exam(unchecked, "final --include 3.2").proofs]


def test_exams_toml_cannot_ask_for_a_proof_that_would_block_every_make_up(unchecked):
    edit(unchecked.root / "staff/exams/exams.toml", "[midterm]", '[midterm]\ninclude = ["3.2"]')
    said = pac(unchecked, "exam", "midterm", status=1)
    assert "exams.toml: midterm" in said and "no key 'include'" in said


def test_next_year_avoids_this_years_proofs_or_says_that_it_cannot(unchecked):
    set_before, said = [], ""
    while "Repeated from" not in said:
        said = pac(unchecked, *f"exam t{len(set_before)} --weeks 1-2 --minutes 50".split())
        history = History.load(unchecked)
        set_before += [proof.name for proof in history.sittings[-1].proofs]
        assert ("Repeated from" in said) == (len(set(set_before)) < len(set_before))
        history.for_next_year().save(unchecked)
    assert len(set(set_before)) >= 4


@pytest.mark.slow
def test_a_new_year_remembers_what_was_set_and_has_a_new_secret(unchecked, tmp_path, monkeypatch):
    monkeypatch.setattr("pac_tools.new_course.register", lambda course, week: None)
    pac(unchecked, "init", last := tmp_path / "last")
    sitting = exam(Course(last), "midterm")
    pac(unchecked, "init", tmp_path / "next", "--from", last)
    history = History.load(Course(tmp_path / "next"))
    assert [old.proofs for old in history.sittings] == [sitting.proofs]
    assert history.secret != History.load(Course(last)).secret


def test_the_proofs_that_2_0_0_set_are_read_from_its_keys(unchecked):
    key = Figure()
    key.text(0, 0.5, "Question 6: A grid that is\nfine enough (10 points; 3.1 in the bank)")
    (unchecked.root / "exams").mkdir()
    key.savefig(unchecked.root / "exams/midterm-seed7-A-key.pdf")
    exam_history(unchecked).save(unchecked)
    assert len(exam_history(unchecked).sittings) == 1
    assert "on midterm-seed7" in pac(unchecked, "exam", "final", "--include", "3.1", status=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("midterm --weeks 1-4 --include 5.1", "cannot have a question '5.1'"),
        ("final --minutes 10", "more minutes or fewer weeks"),
        ("resit", "has no exam 'resit'"),
        ("resit --weeks 40", "teaches no week 40"),
        ("../x --weeks 1", "cannot name an exam"),
        ("quiz", "one assignment"),
        ("final --discard", "Name the draft"),
    ],
)
def test_impossible_requests_are_refused(unchecked, arguments, message):
    assert message in pac(unchecked, "exam", *arguments.split(), status=1)
    assert not papers(unchecked)


def test_a_stale_reference_or_no_quarto_writes_nothing(whole, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "conda install" in pac(whole, "exam", "quiz", "--weeks", 7, status=1)
    edit(whole.staff("week02") / "facts.md", "Results:", "Results: Theorem 2.99,")
    assert "Theorem 2.99" in pac(whole, "exam", "midterm", status=1)
    assert not papers(whole) and not History.load(whole).sittings


@pytest.mark.parametrize("week", WEEKS)
def test_each_assignment_has_a_quiz_whose_variants_differ(week):
    rng = Random(0)
    drawn = [[kind(rng) for _ in range(200)] for kind in questions.quiz_kinds(Course(ROOT), week)]
    assert sum(kind[0].points for kind in drawn) == 10
    assert all(len({question.text for question in kind}) >= 4 for kind in drawn)


@pytest.mark.slow
@needs_quarto
def test_an_instructor_adds_a_question_and_prints_it(whole):
    edit(whole.root / "course/schedule.toml", 'author = ""', 'author = "Dr. \\"Q\\" #1"')
    bank = whole.staff("week03") / "bank.md"
    bank.write_text(bank.read_text("utf-8") + ADDED + "- Wrong turn: $\\nosuchmacro$.\n", "utf-8")
    assert "nosuchmacro" in pac(whole, "exam", "midterm", "--include", "3.9", status=1)
    assert not papers(whole) and not History.load(whole).sittings
    edit(bank, "$\\nosuchmacro$", "none")
    assert "3.9 Żółw" in pac(whole, "exam", "midterm", "--include", "3.9", "--letter")
    paper, key = (
        " ".join(pdf_pages(papers(whole)[f"midterm-seed1-A{end}.pdf"])) for end in ("", "-key")
    )
    for text in ("90 minutes", 'Dr. "Q" #1', "& #hare [1] @ 50%", "why] #here."):
        assert text in paper
    assert "good luck" in key and "good luck" not in paper


@pytest.mark.slow
@needs_quarto
def test_every_question_and_quiz_can_be_typeset(whole):
    rng, course = Random(0), Course(ROOT)
    shorts = [questions.draw_short(week, kind, rng) for week in KINDS for kind in KINDS[week]]
    problems = [(week, each) for week in WEEKS for each in questions.bank_problems(course, week)]
    proofs = [questions.proof_lengths(*problem)[-1] for problem in problems]
    sittings = [Sitting(name="all", seed=1, term="", proofs=proofs, variants=[shorts])]
    sittings.append(Sitting(name="proof", seed=1, term="", proofs=proofs[:1], variants=[[]]))
    for week in WEEKS:
        asked = [kind(rng) for kind in questions.quiz_kinds(course, week)]
        quiz = {"is_quiz": True, "weeks": [week], "variants": [asked]}
        sittings.append(Sitting(name="quiz", seed=1, term="", **quiz))
    for sitting in sittings:
        key, paper = map(pdf_pages, printing.missing_pdfs(whole, sitting, "us-letter").values())
        assert not re.search(r"\$|\\[a-z]", "".join(key + paper))
        assert len(paper) == 1 or not sitting.is_quiz
        assert len(key) == 1 or sitting.name != "proof"
