"""A laptop student's course folder and environment, through a term's handouts."""

import base64
import dataclasses
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pac_tools.release.delivery import write_handout
from pac_tools.release.edition import Edition
from pac_tools.starter import command
from pac_tools.starter.files import StartError, contents

STUB = '# YOUR CODE HERE\nraise NotImplementedError("not implemented yet")'


def assignment(week, question, answer=STUB):
    labels = {"nbgrader": {"grade_id": f"{week}-answer", "solution": True}}
    cells = [new_markdown_cell(question, id="text"), new_code_cell(answer, id="a", metadata=labels)]
    return new_notebook(cells=cells)


def edition(number, question="Question", topic="Topic", data=b"1,2"):
    week = f"week{number:02}"
    texts = {"00-start.ipynb": "[2](02-topic.ipynb)", f"{number:02}-topic.ipynb": topic}
    lectures = {
        f"course/{name}": new_notebook(
            cells=[new_markdown_cell(text, id="text"), new_code_cell("1", id="code")]
        )
        for name, text in texts.items()
    }
    files = {f"source/{week}/data.csv": base64.b64encode(data).decode()}
    return Edition(week, None, "", nbformat.writes(assignment(week, question)), lectures, files)


class Laptop:
    def __init__(self, course, home, monkeypatch, capsys):
        self.course, self.home, self.work = course, home, home / "pac-work"
        self.monkeypatch, self.capsys = monkeypatch, capsys

    def download(self, *editions):
        write_handout(self.course, "Test course", list(editions))
        with zipfile.ZipFile(self.course.root / f"handouts/{editions[-1].week}.zip") as archive:
            archive.extractall(self.home / "Downloads")
            return self.home / "Downloads" / archive.namelist()[0].partition("/")[0]

    def start(self, folder, *options, status=0):
        self.monkeypatch.setattr(sys, "argv", ["start.py", "--no-lab", *map(str, options)])
        kept = folder / ".pac/handout"
        assert command.main(str(folder), str(kept if kept.is_dir() else folder)) == status
        return self.capsys.readouterr().out

    def write(self, name, source, cell=1):
        notebook = nbformat.read(self.work / name, 4)
        notebook.cells[cell].source = source
        nbformat.write(notebook, self.work / name)

    def read(self, name):
        return [cell.source for cell in nbformat.read(self.work / name, 4).cells]

    def names(self, folder):
        return set(contents(self.work / folder))


@pytest.fixture
def laptop(term, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.setattr(command.Environment, "prepare", lambda *_: None)
    monkeypatch.setattr(
        command.Environment, "run", lambda *words: command.main(*words[3:5], is_installed=True)
    )
    return Laptop(term, tmp_path / "my home", monkeypatch, capsys)


def test_a_new_week_is_added_and_work_stays(laptop):
    laptop.start(laptop.download(edition(1)))
    laptop.write("week01/week01.ipynb", "mine")
    before = (laptop.work / "week01/week01.ipynb").read_bytes()
    start_page = nbformat.read(laptop.work / "00-start.ipynb", 4)
    start_page.cells[1].outputs = [new_output("stream", text="1")]
    start_page.cells.append(new_code_cell())  # as running the last cell leaves it
    nbformat.write(start_page, laptop.work / "00-start.ipynb")
    said = laptop.start(laptop.download(edition(1), edition(2)))
    assert "week02/week02.ipynb is new" in said and "week01" not in said and "00-" not in said
    assert (laptop.work / "week01/week01.ipynb").read_bytes() == before
    assert laptop.read("00-start.ipynb")[0] == "[2](02-topic.ipynb)"
    assert "Nothing is new" in laptop.start(laptop.work)


def test_a_correction_goes_beside_work_once_and_in_place_of_a_blank(laptop):
    laptop.start(laptop.download(edition(1)))
    laptop.write("week01/week01.ipynb", "mine")
    (laptop.work / "week01/data.csv").write_text("my data")
    corrected = edition(1, "Second", topic="Better", data=b"3,4")
    said = laptop.start(laptop.download(corrected))
    assert "week01/week01-corrected.ipynb is a correction, with your answers" in said
    assert "01-topic.ipynb was corrected" in said and laptop.read("01-topic.ipynb")[0] == "Better"
    assert "(week01/week01-corrected.ipynb)" in laptop.read("what-is-new.ipynb")[0]
    assert laptop.read("week01/week01.ipynb") == ["Question", "mine"]
    assert laptop.read("week01/week01-corrected.ipynb") == ["Second", "mine"]
    assert "- Question\n" in said and "+ Second\n" in said and "+ Better\n" in said
    assert (laptop.work / "week01/data.csv").read_text() == "my data"
    assert (laptop.work / "week01/data-corrected.csv").read_text() == "3,4"
    assert "week01" not in laptop.start(laptop.download(corrected, edition(2)))

    laptop.write("week01/week01-corrected.ipynb", "mine again")
    laptop.start(laptop.download(edition(1, data=b"3,4")))  # the correction is taken back
    assert laptop.read("week01/week01-corrected.ipynb") == ["Second", "mine again"]
    assert laptop.read("week01/week01-corrected-2.ipynb") == ["Question", "mine again"]


def test_a_late_joiner_gets_every_week_and_an_old_handout_takes_nothing_back(laptop):
    old = laptop.download(edition(1))
    laptop.start(laptop.download(edition(1, "Second"), *map(edition, range(2, 6))))
    before = contents(laptop.work)
    assert {f"week0{n}/week0{n}.ipynb" for n in range(1, 6)} <= before.keys()
    assert "Nothing is new" in laptop.start(old)
    assert contents(laptop.work) == before


def test_a_correction_arrives_though_the_staff_lost_their_records(laptop):
    laptop.download(edition(1))
    laptop.start(laptop.download(edition(1, "Second")))
    shutil.rmtree(laptop.course.root / "records")
    laptop.start(laptop.download(edition(1, "Third")))
    assert laptop.read("week01/week01.ipynb")[0] == "Third"


def test_renamed_work_is_not_shadowed_and_a_deleted_file_comes_back(laptop):
    laptop.start(laptop.download(edition(1)))
    laptop.write("week01/week01.ipynb", "mine")
    (laptop.work / "week01/week01.ipynb").rename(laptop.work / "week01/final.ipynb")
    (laptop.work / "01-topic.ipynb").unlink()
    assert "01-topic.ipynb was missing, and is back" in laptop.start(laptop.work)
    assert laptop.names("week01") == {"final.ipynb", "data.csv"}
    laptop.start(laptop.download(edition(1, "Second")), "--fresh", "week01")
    assert laptop.names("week01") == {
        *("final.ipynb", "data.csv", "week01-corrected.ipynb", "week01-fresh.ipynb")
    }
    assert laptop.read("week01/week01-corrected.ipynb") == ["Second", "mine"]
    assert laptop.read("week01/week01-fresh.ipynb") == ["Second", STUB]
    assert "You have: week01." in laptop.start(laptop.work, "--fresh", "week07", status=1)


def test_a_week_that_was_made_from_another_is_not_taken_for_it(laptop):
    twin = dataclasses.replace(edition(2), assignment=edition(1).assignment)
    laptop.start(laptop.download(edition(1)))
    laptop.write("week01/week01.ipynb", "mine")
    assert "week02/week02.ipynb is new" in laptop.start(laptop.download(edition(1), twin))
    (laptop.work / "week02/week02.ipynb").unlink()
    assert "week02/week02.ipynb was missing" in laptop.start(laptop.work)


def test_a_moved_folder_is_asked_for_and_then_remembered(laptop):
    laptop.start(laptop.download(edition(1)))
    moved = laptop.work.rename(laptop.home / "term 2 (café)")
    second = laptop.download(edition(1), edition(2))
    assert "If you moved it" in laptop.start(second, status=1)
    laptop.start(moved)
    laptop.start(second)
    assert (moved / "week02/week02.ipynb").exists() and not laptop.work.exists()


def test_a_folder_that_lost_its_hidden_files_loses_no_work(laptop):
    handout = laptop.download(edition(1))
    laptop.start(handout)
    laptop.write("week01/week01.ipynb", "mine")
    before = contents(laptop.work)
    shutil.rmtree(laptop.work / ".pac")
    laptop.start(handout)
    assert contents(laptop.work) == before


def test_nothing_is_taken_from_the_folders_around_a_handout(laptop):
    other = laptop.download(edition(1, "Older"))
    (other / "week01/diary.txt").write_text("private")
    handout = laptop.download(edition(1))
    (handout / "week01/my plot.png").write_bytes(b"pixels")
    laptop.start(handout)
    assert laptop.names("week01") == {"week01.ipynb", "my plot.png", "data.csv"}


def test_work_done_in_the_handout_by_mistake_is_neither_lost_nor_taken_for_blank(laptop):
    handout = laptop.download(edition(1))
    laptop.start(handout)
    nbformat.write(assignment("week01", "Question", "mine"), handout / "week01/week01.ipynb")
    laptop.start(handout)
    assert laptop.read("week01/week01.ipynb") == ["Question", "mine"]
    laptop.start(laptop.download(edition(1, "Second")))
    assert laptop.read("week01/week01.ipynb") == ["Question", "mine"]


@pytest.mark.parametrize("lost", ["pac_lib/risk.py", "handout.json"])
def test_a_half_unzipped_handout_is_refused(laptop, lost):
    handout = laptop.download(edition(1))
    (handout / lost).unlink()
    assert "Unzip the newest handout" in laptop.start(handout, status=1)


def test_the_script_says_what_is_wrong_under_an_old_python_or_alone(laptop, tmp_path):
    script = shutil.copy(laptop.download(edition(1)) / "start.py", tmp_path)
    alone = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert alone.returncode == 1 and "Unzip the whole handout" in alone.stdout
    as_if_old = (
        "import runpy, sys; sys.version_info = (3, 9, 6); "
        f"runpy.run_path({script!r}, run_name='__main__')"
    )

    def old_python():
        words, variables = [sys.executable, "-c", as_if_old], {"PATH": str(tmp_path)}
        return subprocess.run(words, env=variables, capture_output=True, text=True).stdout

    assert "This is Python 3.9, and no newer" in old_python()
    (tmp_path / "python3.13").symlink_to(sys.executable)
    assert "Unzip the whole handout" in old_python()


def write_wheel(folder, version, needs=""):
    about = f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n{needs}"
    with zipfile.ZipFile(folder / f"tiny-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr(f"tiny-{version}.dist-info/METADATA", about)
        wheel.writestr(f"tiny-{version}.dist-info/WHEEL", "Wheel-Version: 1.0")
        wheel.writestr(f"tiny-{version}.dist-info/RECORD", "")


@pytest.mark.slow
@pytest.mark.rehearsal
def test_the_environment_is_made_and_mended(tmp_path, monkeypatch, capsys):
    write_wheel(tmp_path, 1)
    write_wheel(tmp_path, 2, "Requires-Dist: compiled")  # as nbconvert is on an Intel Mac
    (tmp_path / "compiled-1.tar.gz").write_text("cannot be built here")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(command, "IMPORTS", "import tiny")
    library = tmp_path / "pac_lib"
    library.mkdir()
    (library / "__init__.py").write_text("week = 1")
    env = command.Environment(tmp_path / "my env")

    def output(code):
        return subprocess.check_output([env.python, "-I", "-c", code], text=True).strip()

    env.python.parent.mkdir(parents=True)
    with pytest.raises(StartError, match="is no Python environment"):
        env.prepare(["tiny"], tmp_path)

    (env.folder / "pyvenv.cfg").write_text("version = 3.9.6")
    env.python.symlink_to(tmp_path / "a Python that was uninstalled")
    env.prepare(["tiny"], tmp_path)
    assert output("import tiny, pac_lib; print(pac_lib.week)") == "1"

    (library / "__init__.py").write_text("week = 2 + 0")
    env.prepare(["tiny", "not-to-be-had"], tmp_path)
    assert "the newest notebooks may not run" in capsys.readouterr().out
    assert output("import pac_lib; print(pac_lib.week)") == "2"

    Path(output("import tiny; print(tiny.__file__)")).unlink()
    env.prepare(["tiny"], tmp_path)
    assert os.path.exists(output("import tiny; print(tiny.__file__)"))
