"""What ran for the student runs for the grader, or goes to a person with the reason."""

import pytest
from nbformat.v4 import new_output
from nbgrader.utils import determine_grade

from autograder.engine.master import Master
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from tests.autograder.engine.support import code, graded_cell, rebuilt, revise
from tests.autograder.engine.test_files import add_files
from tests.autograder.grading.support import quick
from tests.notebooks import blank, cell, insert_after, submit

pytestmark = pytest.mark.slow


def grade(course, notebook):
    """The credit and the doubt of each exercise that has something amiss, and the notebook."""
    result = rebuilt(course, notebook).notebook
    sandbox = Sandbox(Master.load(course, "week01"))
    verdicts = run_notebook(result, sandbox)
    amiss = {
        name.removesuffix("-check"): verdict
        for name, verdict in verdicts.items()
        if verdict.credit < 1 or verdict.doubt
    }
    return amiss, result


def uses(notebook, name, expression):
    """Make a right function evaluate an expression first."""
    box = cell(notebook, name)
    box.source = box.source.replace(":\n", f":\n    {expression}\n", 1)


def pictures(notebook, cell_id="experiment"):
    return sum("image/png" in o.get("data", {}) for o in cell(notebook, cell_id).outputs)


def printed(notebook, cell_id="experiment"):
    return "".join(o.get("text", "") for o in cell(notebook, cell_id).outputs)


def test_additions_and_magics(course):
    notebook = quick(course, experiment="import seaborn_x\nprint(math.pi, two, tau, kept, timed)")
    cell(notebook, "setup").source += "\nimport math\n%matplotlib inline\none, two = 1, 2"
    cell(notebook, "erm-selfcheck").source += "\nfrom math import *"
    insert_after(
        notebook,
        "setup",
        code("%matplotlib widget\n%load_ext lab_black\n%nonsense\nimport no_such\nimport operator"),
        code("%%black\nkept = int(3)"),
        code("%%time\ntimed = int(4)"),
        code("from google.colab import drive\ndrive.mount('/content')\nimport string"),
        code("import asyncio\nawait asyncio.sleep(0)\nnp.mean?\n!echo hello"),
    )
    uses(notebook, "erm", "math.pi, two, operator.add, string.digits")
    uses(notebook, "decompose", "tau, kept, timed")
    amiss, result = grade(course, notebook)
    assert amiss == {}
    assert "3.141592653589793 2 6.283185307179586 3 4" in printed(result)


def test_an_import_on_one_line_with_a_missing_package_goes_to_a_person(course):
    notebook = insert_after(quick(course), "setup", code("import no_such, operator"))
    uses(notebook, "erm", "operator.add")
    amiss, _ = grade(course, notebook)
    assert list(amiss) == ["erm"] and "no_such" in amiss["erm"].doubt


def test_reused_names(course):
    notebook = quick(course, experiment="erm = lambda X, y: 0\nbelow = 3\nprint(last())")
    uses(notebook, "empirical_risk", "below()")
    insert_after(notebook, "cost_erm-check", code("def below(): pass"))
    cell(notebook, "threshold_erm").source += "\nthreshold_erm = 170"
    uses(notebook, "decompose", "sum([1]), np.log(0)")
    insert_after(notebook, "threshold_erm-check", code("sum = 0\nnp.seterr(all='raise')"))
    cell(notebook, "cost_erm").source += "\nfrom math import floor as cost_erm"
    notebook.cells.append(code("def last(): return 'out of order'"))
    amiss, result = grade(course, notebook)
    assert amiss == {}
    assert printed(result) == "out of order\n"


def test_trial_calls_that_fail(course):
    notebook = quick(course, experiment="print(callable(erm), callable(decompose))")
    cell(notebook, "erm").source += "\nerm([], np.zeros(10**11), [], None)"
    uses(notebook, "erm", "LIMIT, TINY")
    cell(notebook, "erm").source += "\nLIMIT = 3\nTINY = np.finfo(float).eps"
    cell(notebook, "decompose").source = "int(input())\n" + cell(notebook, "decompose").source
    cell(notebook, "cost_erm").source += "\nprint(cost_erm(1,"
    uses(notebook, "threshold_erm", "table[2]")
    cell(notebook, "threshold_erm").source += "\ntable = {}\nfor k in range(3): table[k] = k\n1 / 0"
    amiss, result = grade(course, notebook)
    assert amiss == {}
    assert printed(result) == "True True\n"


def test_what_the_grader_lacks_goes_to_a_person(course):
    notebook = quick(course, experiment="import seaborn_x as sns\nsns.lineplot()")
    uses(notebook, "empirical_risk", "itertools.of_a_later_python")
    cell(notebook, "setup").source += "\nimport itertools"
    uses(notebook, "erm", "open('mine.csv')")
    cell(notebook, "decompose").source = "%run mine.py\n" + cell(notebook, "decompose").source
    uses(notebook, "decompose", "from_my_file()")
    uses(notebook, "cost_erm", "X.method_of_another_numpy()")
    passed = cell(notebook, "cost_erm-selfcheck")
    passed.execution_count, passed.outputs = 7, [new_output("stream", text="Passed.")]
    uses(notebook, "threshold_erm", "print(f'{dict(m=1)['m']}', t'{low!z}')")  # no Python has !z
    reasons = {
        "empirical_risk": "of_a_later_python",
        "erm": "mine.csv",
        "decompose": "mine.py",
        "threshold_erm": "newer Python",
        "cost_erm": "self-check as passed",
        "experiment": "seaborn_x",
    }
    amiss, _ = grade(course, notebook)
    assert {name: why in amiss[name].doubt for name, why in reasons.items()} == dict.fromkeys(
        reasons, True
    ), amiss


def test_a_students_own_mistakes_need_no_person(course):
    notebook = quick(
        course,
        empirical_risk="def empirical_risk(h, X, y, counts=None):\n    return 1 + below()",
        erm="def erm(hypotheses, X, y, risk)\n    return 1",
        threshold_erm="def threshold_erm(X, y, low, high):\n    return misspelt",
        decompose="def decompose(joint, table, learned):\n    return joint[9]\ndecompose(1, 2, 3)",
        cost_erm=cell(blank(course), "cost_erm").source,
        experiment="1 / 0",
    )
    notebook.cells.append(code("def below(): return 1"))
    amiss, _ = grade(course, notebook)
    assert [(verdict.credit, verdict.doubt) for verdict in amiss.values()] == [(0, "")] * 5
    assert "SyntaxError" in amiss["erm"].message
    assert "NameError" not in amiss["empirical_risk"].message


def test_the_later_definition_counts_but_a_better_one_is_pointed_out(course):
    draft = code("def erm(hypotheses, X, y, risk):\n    return hypotheses[0], 1")
    amiss, _ = grade(course, insert_after(quick(course), "decompose-check", draft))
    assert (list(amiss), amiss["erm"].credit) == (["erm"], 0)
    assert "defined more than once" in amiss["erm"].doubt


def test_plots_are_drawn_whatever_the_backend_and_format(course):
    choices = [
        "%config InlineBackend.figure_format = 'svg'",
        "%config InlineBackend.figure_formats = ['pdf']",
        "%matplotlib widget",
        "%matplotlib qt",
        "import matplotlib\nmatplotlib.use('TkAgg')",
        "plt.switch_backend('agg')",
        "plt.rcParams['figure.dpi'] = 3000",
        "plt.rcParams.update(plt.rcParamsDefault)",
        "plt.ioff()",
    ]
    plot = "plt.figure(figsize=(1, 1)).gca().axis('off')"
    ends = ["", "\nplt.show()", "\nplt.gcf().show()\nplt.close()", "\nplt.gcf().show()"]
    cells = [code(f"{choice}\n{plot}{ends[i % 4]}") for i, choice in enumerate(choices)]
    widget = (
        f"import ipywidgets\n@ipywidgets.interact(m=3)\ndef draw(m):\n    {plot}\n    plt.show()"
    )
    _, result = grade(course, insert_after(quick(course), "experiment", *cells, code(widget)))
    own = [each for each in result.cells if each.metadata.get("added_by_student")]
    assert [pictures(result, each.id) for each in own] == [1] * 10
    assert not [o for each in own for o in each.outputs if o.output_type == "error"]


def test_a_live_figure_is_shown_as_the_cell_that_changed_it_left_it(course):
    notebook = quick(course, experiment="axes.plot([1, 2]);")
    insert_after(notebook, "setup", code("%matplotlib widget\n_, axes = plt.subplots()"))
    _, result = grade(course, notebook)
    drawing = [each.id for each in result.cells if "outputs" in each and pictures(result, each.id)]
    assert drawing == ["added-2", "experiment"]


def test_a_figure_is_shown_once_even_if_it_was_saved_or_drawn(course):
    ends = ["figure", "figure.savefig('a.png')", "figure.canvas.draw()", "display(figure)"]
    cells = [code(f"figure, _ = plt.subplots(figsize=(1, 1))\n{end}") for end in ends]
    _, result = grade(course, insert_after(quick(course), "experiment", *cells, code("1")))
    own = [each for each in result.cells if each.metadata.get("added_by_student")]
    assert [pictures(result, each.id) for each in own] == [1, 1, 1, 1, 0]


def test_a_plain_test_cell_is_as_fair_as_a_check(course):
    tests = [
        graded_cell("assert erm([3], 0, 0, lambda *_: 0) == (3, 1)", "first", points=2),
        graded_cell("assert cost_erm(np.ones(1), np.ones(1), 1, 1) <= 1", "second", points=2),
    ]
    revise(course, lambda master: insert_after(master, "cost_erm-check", *tests))
    notebook = insert_after(quick(course), "decompose-check", code("erm = 3"))
    uses(notebook, "cost_erm", "import numba_x")
    amiss, result = grade(course, notebook)
    assert [determine_grade(cell(result, test.id))[0] for test in tests] == [2, 0]
    assert "first" not in amiss and "numba_x" in amiss["second"].doubt


def test_each_kernel_starts_with_the_staffs_files(course):
    files = {"data/sizes.csv": "staff", "helpers.py": "WHOSE = 'staff'"}
    add_files(course.root / "source/week01", files)
    read = "import helpers\nprint(helpers.WHOSE, open('data/sizes.csv').read())"
    notebook = quick(course, experiment=read)
    spoil = "open('data/sizes.csv', 'w').write('spoilt')\nimport os\nos._exit(0)"
    insert_after(notebook, "setup", code(spoil))
    for name, content in files.items():
        submit(course, "s", content.replace("staff", "student").encode(), name=name)
    amiss, result = grade(course, notebook)
    assert (amiss, printed(result)) == ({}, "staff staff\n")
    assert (course.root / "source/week01/data/sizes.csv").read_text() == "staff"
