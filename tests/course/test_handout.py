"""The last week's handout, installed where there is no `autograder`, as a student gets it."""

import json
import re
import shutil
import zipfile
from urllib.parse import unquote

import nbformat
import pytest

from autograder.core.course import Course
from pac_tools.new_course import init_course
from tests.course.environments import Environment, build_wheel, run
from tests.course.manual import blocks
from tests.notebooks import solved
from tests.support import ROOT, pac

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("handout")]
WEEKS = Course(ROOT).weeks


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("staff"))
    # tests/course/test_term.py releases with real builds; here the committed ones go out.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pac_tools.release.edition.build", lambda course, week: False)
        for week in WEEKS:
            pac(course, "release", week)
    return course


@pytest.fixture(scope="module")
def handout(released, tmp_path_factory):
    laptop = tmp_path_factory.mktemp("laptop")
    shutil.unpack_archive(released.root / f"handouts/{WEEKS[-1]}.zip", laptop)
    (folder,) = laptop.iterdir()
    return folder


@pytest.fixture(scope="module")
def wheel(handout, tmp_path_factory):
    return build_wheel(handout, tmp_path_factory.mktemp("wheel"))


def without_links(text):
    return json.loads(re.sub(r"\]\([^()]+\.(ipynb|md)\)", "]", text))


def test_heavy_packages_arrive_with_the_lab(released):
    heavy = {}
    for week in WEEKS:
        with zipfile.ZipFile(released.root / f"handouts/{week}.zip") as archive:
            (name,) = [name for name in archive.namelist() if name.endswith("/handout.json")]
            asked = json.loads(archive.read(name))["requirements"]
        heavy[week] = {"dask", "scikit-learn"} & asked.keys()
    assert heavy == {
        week: {"dask", "scikit-learn"} if week >= "week09" else set() for week in WEEKS
    }


def test_nothing_for_staff_goes_out_and_no_link_is_dead(released, handout):
    lectures = {path.name for path in ROOT.glob("course/*.ipynb")}
    sheets = {f"{path.parent.name}-problems.ipynb" for path in ROOT.glob("staff/*/problems.md")}
    assert {path.name for path in handout.iterdir()} == {
        *("README.md", "help.ipynb", "start.py", "starter", "handout.json"),
        *("pyproject.toml", "pac_lib", *lectures, *sheets, *WEEKS),
    }
    outbound = released.root / "exchange/pac/outbound"
    assert {path.suffix for path in outbound.rglob("*") if path.is_file()} == {".ipynb"}
    for week in WEEKS:
        for folder in (handout, outbound):
            sent = (folder / week / f"{week}.ipynb").read_text()
            release = released.notebook("release", week).read_text()
            assert without_links(sent)["cells"] == without_links(release)["cells"]
            assert re.search(rf"\]\((\.\.|lecture)/{week[-2:]}-[\w-]+\.ipynb\)", sent)
    for path in [*handout.rglob("*.ipynb"), *outbound.rglob("*.ipynb")]:
        assert not re.search("BEGIN [A-Z]|import check$|from autograder", path.read_text(), re.M)
        cells = nbformat.read(path, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for target in re.findall(r"\]\(([^():]+\.(?:ipynb|md|py|png|toml))[#)]", text):
            assert (path.parent / unquote(target)).exists(), f"{path} links to {target}"


def test_lectures_and_self_checks_run_on_a_laptop(handout, wheel, tmp_path):
    student = Environment(tmp_path / "env", wheel)
    # Without the handout's own copy beside them, notebooks must use the installed library.
    work = tmp_path / "work"
    shutil.copytree(handout, work, ignore=shutil.ignore_patterns("pac_lib"))
    for module in ("autograder", "nbgrader"):
        output = student.run("python", "-c", f"import {module}", cwd=work, status=1)
        assert f"No module named '{module}'" in output
    student.run("python", "-m", "jupyterlab", "--version", cwd=work)
    # nbval runs every notebook, and a release checks their imports. Here two weeks are enough.
    student.run("jupyter", "execute", *work.glob("01-*.ipynb"), *work.glob("13-*.ipynb"), cwd=work)

    blank = work / WEEKS[0] / f"{WEEKS[0]}.ipynb"
    assert "not implemented yet" in student.run("jupyter", "execute", blank, cwd=work, status=1)
    answered = [blank, work / "week09/week09.ipynb"]  # the lab needs the heavy packages
    for path in answered:
        notebook = solved(Course(ROOT), path.stem)
        # The last cell runs the notebook once more, which one week is enough to show.
        notebook.cells = notebook.cells if path == blank else notebook.cells[:-1]
        nbformat.write(notebook, path)
    student.run("jupyter", "execute", "--inplace", *answered, cwd=work)
    assert "Ready to hand in" in str(nbformat.read(blank, 4).cells[-1].outputs)


def test_the_shared_server_recipe(released, wheel, tmp_path):
    server, week = Environment(tmp_path / "env", wheel, ["server"]), WEEKS[0]
    _, script = blocks("4. The students' environment", "sh", page="servers")
    script = script.replace("/srv/nbgrader/exchange", str(released.root / "exchange"))
    script = script.replace("/opt/pac-students", str(server.folder))
    script = f"source {server.folder}/bin/activate\n{script}"
    run("bash", "-ec", script, cwd=tmp_path, env=server.variables)
    listed = server.run("jupyter", "server", "extension", "list", cwd=tmp_path)
    assert re.search(r"formgrader \S*disabled", listed)
    assert re.search(r"assignment_list \S*enabled", listed)

    server.run("nbgrader", "fetch_assignment", week, cwd=tmp_path)
    assert list(tmp_path.glob(f"{week}/lecture/01-*.ipynb"))
    nbformat.write(solved(released, week), tmp_path / week / f"{week}.ipynb")
    assert "Success!" in server.run("nbgrader", "validate", f"{week}/{week}.ipynb", cwd=tmp_path)
    assert "WARNING" not in server.run("nbgrader", "submit", week, cwd=tmp_path)
    assert f"{week} has 1 to collect" in pac(released, "status")
