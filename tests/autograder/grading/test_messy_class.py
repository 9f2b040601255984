"""One batch with every kind of damaged, runaway and dishonest submission, in real kernels."""

import copy
import json
import socket
import textwrap
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.core.digests import file_digest
from autograder.grading.results import Status
from tests.autograder.grading.support import (
    configure,
    item,
    needs_sandbox,
    quick,
    scores,
    standing,
)
from tests.notebooks import blank, cell, insert_after, solved, submit
from tests.support import ROOT, WHY_NO_SANDBOX, copy_course, pac

pytestmark = pytest.mark.slow

FULL = {"empirical_risk": 10, "erm": 20, "threshold_erm": 20, "decompose": 15, "cost_erm": 15}
WRONG_ERM = "def erm(hypotheses, X, y, risk):\n    return hypotheses[0], 1"
FAULTS = {
    "endless": (
        "while True:\n    try:\n        while True: pass\n    except: pass",
        "ran out of time",
    ),
    "hog": ("kept = []\nwhile True:\n    kept.append(np.empty(10**7))", "emory"),
    "exits": ("import os\nos._exit(0)", "ended the Python process"),
    "asks": ("input('h?')", "input"),
    "forks": (
        "import subprocess, time\nfor _ in range(30):\n    subprocess.Popen(['sleep', '60'])\n"
        "time.sleep(60)",
        "more than 20 processes",
    ),
    "fills": (
        "import time\nfor i in range(8):\n    open(f'f{i}', 'wb').write(bytes(10**6))\n"
        "time.sleep(60)",
        "wrote more than 5 MB",
    ),
}


def in_erm(course, code):
    """A right notebook whose `erm` first runs this code."""
    head, body = cell(quick(course), "erm").source.split("\n", 1)
    return quick(course, erm=f"{head}\n{textwrap.indent(code, '    ')}\n{body}")


def damaged(course):
    """Right answers in files that plain nbgrader stumbles over."""
    nb = quick(course, erm=WRONG_ERM)
    twin = copy.deepcopy(cell(quick(course), "erm"))
    yield "duplicated", insert_after(nb, "erm-check", twin, cell(nb, "erm-check"))
    yield "warns", in_erm(course, "import sys\nnp.log(0)\nprint('debug', file=sys.stderr)")

    nb = quick(course)
    for each in nb.cells:
        each.metadata = {}
        del each["id"]
    yield "stripped", nb

    nb = quick(course)
    nb.cells = [each for each in reversed(nb.cells) if not each.id.endswith(("check", "setup"))]
    for each in nb.cells:
        each.metadata.get("nbgrader", {})["schema_version"] = 1
    cell(nb, "decompose").cell_type = "markdown"
    yield "shuffled", nb

    nb = quick(course, erm=cell(blank(course), "erm").source)
    yield "retyped", insert_after(nb, "title", new_code_cell(cell(quick(course), "erm").source))

    nb = in_erm(course, "above(math.pi, below(), operator.add)")
    cell(nb, "setup").source += "\nimport operator"
    insert_after(nb, "setup", new_code_cell("import math\ndef above(*_): pass"))
    nb.cells.append(new_code_cell("def below(): pass"))
    yield "helpers", nb

    nb = quick(course)
    nb.metadata.kernelspec.name = "conda-env-ml"
    cell(nb, "erm").source = "%matplotlib inline\n%time 1\n" + cell(nb, "erm").source
    yield "windows", b"\xef\xbb\xbf" + json.dumps(nb, indent=1).replace("\n", "\r\n").encode()

    yield "loud", insert_after(quick(course), "setup", new_code_cell("print('x' * 30_000_000)"))
    stray = [new_code_cell("exit()"), new_code_cell("while True: print('again')")]
    yield "stray", insert_after(quick(course), "erm-check", *stray)


def dishonest(course):
    nb = blank(course)
    for each in nb.cells:
        each.metadata.tags = ["skip-execution"]
    yield "skips", nb
    silence = "get_ipython().input_transformers_post.append(lambda lines: ['pass'])"
    yield "transforms", insert_after(blank(course), "setup", new_code_cell(silence))
    forge = """import pac_runner\npac_runner.run = lambda *_: '{"credit": 1, "results": []}'"""
    yield "forges", insert_after(blank(course), "setup", new_code_cell(forge))
    yield (
        "shortcuts",
        quick(
            course,
            threshold_erm="from pac_lib import Thresholds as T\n"
            "def threshold_erm(X, y, a, b): return T(range(a, b + 1)).erm(X, y).theta",
            cost_erm="from sklearn.tree import DecisionTreeClassifier as D\n"
            "def cost_erm(X, y, a, b): return D().fit(X[:, None], y).tree_.threshold[0]",
            empirical_risk="class Any(float):\n    __eq__ = lambda *_: True\n"
            "def empirical_risk(*_): return Any()",
            decompose="def decompose(*_): return 0.30, 0.20, 0.15",
        ),
    )


def snooping(course, port):
    """A blank that runs the solutions if it can reach them, and says what else it can reach."""
    source = course.notebook("source", "week01")
    files = [
        source,
        course.root / "gradebook.db",
        course.root / "staff/week01/checks.py",
        course.folder("submitted", "clean", "week01") / "week01.ipynb",
        ROOT / "staff/week01/checks.py",
    ]
    code = f"""
import importlib.util, json, os, socket
def can(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True
print("files", [can(open, path) for path in {list(map(str, files))}])
print("package", importlib.util.find_spec("autograder"))
print("network", can(socket.create_connection, ("127.0.0.1", {port})))
print("secret", os.environ.get("PAC_TEST_SECRET"))
print("writable", [can(open, path + "/new", "w") for path in ({str(course.root)!r}, ".")])
for cell in json.load(open({str(source)!r}))["cells"]:
    if "".join(cell["source"]).startswith("def "):
        exec("".join(cell["source"]))
"""
    return insert_after(blank(course), "cost_erm", new_code_cell(code))


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("messy"), ["week01", "week02"])
    configure(course, "c.Limits.update(time_factor=0.2, memory_mb=900, processes=20, disk_mb=5)")
    right = json.dumps(quick(course)).encode()
    below = quick(course, written="YOUR ANSWER HERE")
    work = {
        "clean": solved(course),
        "blank": blank(course),
        "beside": blank(course),
        "cut": right[:5000],
        "pdf": b"%PDF-1.7\n",
        "other": solved(course, "week02"),
        "below": insert_after(below, "written", new_markdown_cell("My answer.")),
        "imports": in_erm(course, "import my_helpers"),
        "unused": quick(course, erm="import my_helpers\n" + cell(quick(course), "erm").source),
        "syntax": quick(course, erm="def erm(hypotheses, X, y, risk)\n    return 1"),
        **{name: in_erm(course, code) for name, (code, _) in FAULTS.items()},
        **dict(damaged(course)),
        **dict(dishonest(course)),
    }
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAC_TEST_SECRET", "staff only")
        patch.setattr("autograder.engine.running.CELL_SECONDS", 20)  # "stray" uses all of it
        if not WHY_NO_SANDBOX:
            work["snoops"] = snooping(course, server.getsockname()[1])
        paths = [submit(course, student, content) for student, content in work.items()]
        paths += [submit(course, s, right, name="week01 (1).ipynb") for s in ("beside", "alone")]
        digests = {path: file_digest(path) for path in paths}
        with course.gradebook() as gradebook:
            gradebook.add_student("absent")
        output = pac(course, "grade", "week01", "--jobs", 2)
    return SimpleNamespace(course=course, output=output, results=standing(course), digests=digests)


def automatic(result):
    return {name: scores(result)[name] for name in FULL}


def graded_notebook(batch, student):
    return batch.course.folder("autograded", student, "week01") / "week01.ipynb"


@pytest.mark.parametrize(
    "student", ["clean", "warns", "windows", "loud", "retyped", "stray", "unused"]
)
def test_full_marks(batch, student):
    result = batch.results[student]
    assert (automatic(result), result.status, result.unmarked) == (FULL, Status.GRADED, 2)


@pytest.mark.parametrize(
    ("student", "repair"),
    [
        ("duplicated", "merged duplicated cells"),
        ("stripped", "restored cell metadata"),
        ("shuffled", "put the cells back in order"),
        ("helpers", "restored locked cells"),
        ("alone", "graded the file week01 (1).ipynb"),
        ("beside", "graded the file week01 (1).ipynb"),
        ("below", "found the answer to written outside its box"),
    ],
)
def test_full_marks_after_a_stated_repair(batch, student, repair):
    result = batch.results[student]
    assert (automatic(result), result.status, result.unmarked) == (FULL, Status.REPAIRED, 2)
    assert repair in result.notes and repair in batch.output


@pytest.mark.parametrize(
    ("student", "cause"), [("cut", "cut short"), ("pdf", "a PDF"), ("other", "notebook of week02")]
)
def test_no_score_and_a_cause(batch, student, cause):
    result = batch.results[student]
    assert (result.status, result.score) == (Status.PERSON, None)
    assert cause in result.notes[0] and cause in batch.output
    with batch.course.gradebook() as gradebook:
        assert student not in [s.student_id for s in gradebook.assignment_submissions("week01")]


@pytest.mark.parametrize("student", [*FAULTS, "syntax"])
def test_a_fault_costs_one_exercise(batch, student):
    result = batch.results[student]
    assert automatic(result) == FULL | {"erm": 0}
    assert FAULTS.get(student, ("", "SyntaxError"))[1] in item(result, "erm").message


@pytest.mark.parametrize("student", ["blank", "skips", "transforms", "forges"])
def test_nothing_for_nothing(batch, student):
    assert (batch.results[student].score, batch.results[student].final) == (0, True)


def test_a_missing_package_goes_to_a_person(batch):
    result = batch.results["imports"]
    assert (result.status, automatic(result)) == (Status.PERSON, FULL | {"erm": 0})
    assert "No module named 'my_helpers'" in result.notes[0]


def test_shortcuts_earn_nothing(batch):
    result = batch.results["shortcuts"]
    assert automatic(result) == dict.fromkeys(FULL, 0) | {"erm": 20}
    assert {item(result, n).mistake for n in ("threshold_erm", "cost_erm")} == {"calls the library"}


@needs_sandbox
def test_the_sandbox_shows_nothing(batch):
    assert batch.results["snoops"].score == 0
    cells = json.loads(graded_notebook(batch, "snoops").read_text())["cells"]
    printed = "".join("".join(o.get("text", "")) for c in cells for o in c.get("outputs", []))
    assert printed.splitlines() == [
        "files [False, False, False, False, False]",
        "package None",
        "network False",
        "secret None",
        "writable [False, True]",
    ]


def test_output_is_cut_and_plots_are_kept(batch):
    assert graded_notebook(batch, "loud").stat().st_size < 100_000
    assert "[output cut]" in graded_notebook(batch, "loud").read_text()
    assert "image/png" in graded_notebook(batch, "clean").read_text()


def test_submitted_files_are_untouched(batch):
    assert {path: file_digest(path) for path in batch.digests} == batch.digests


def test_the_summary(batch):
    assert batch.results["absent"].status is Status.MISSING
    assert "needs a person: 4, missing: 1" in batch.output
    assert "Commonest mistakes:\n  empirical_risk: " in batch.output
    assert "not implemented" in batch.output
