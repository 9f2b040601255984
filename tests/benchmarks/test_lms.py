"""Rosters, matching and filling an LMS's table take time in proportion to the class."""

import shutil
import time

from autograder.classroom.canvas import CanvasGrades
from autograder.classroom.export import fill_table
from autograder.classroom.roster import import_roster
from autograder.core.course import CONFIG, Course
from autograder.grading.results import Item, Result, Status
from tests.support import ROOT

WEEKS = [f"week{number:02}" for number in range(1, 10)]


def seconds(folder, size):
    """The CPU time of each step. Every other student is matched by name alone."""
    folder.mkdir()
    shutil.copy(ROOT / CONFIG, folder)
    course, path = Course(folder), folder / "gradebook.csv"
    course.gradebook().close()
    rows = [f"Student,ID,SIS Login ID,Section,{','.join(WEEKS)}", "Points Possible,,," + ",10" * 9]
    rows += [f'"No{n}, Demo",{n + 1},s{n},A' + "," * 9 for n in range(size)]
    path.write_text("\n".join(rows))
    graded = {"status": Status.GRADED, "items": [Item("erm", 70, 100)], "raw": 70}
    results = [Result(f"{'st'[n % 2]}{n}", "Demo", f"No{n}", **graded) for n in range(size)]
    roster = folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{r.student},Demo {r.last_name}\n" for r in results))

    start = time.process_time()
    import_roster(course, roster)
    middle = time.process_time()
    sheet = CanvasGrades(path, None)
    filled, _ = fill_table(course, dict.fromkeys(WEEKS, results), sheet, None)
    end = time.process_time()
    assert [row[4:] for row in filled[2:]] == [["7"] * 9] * size
    return {"roster": middle - start, "fill": end - middle}


def test_ten_times_the_class_takes_about_ten_times_as_long(tmp_path):
    small, large = seconds(tmp_path / "small", 200), seconds(tmp_path / "large", 2000)
    for step in small:
        print(f"{step}: {small[step]:.2f} s for 200 students, {large[step]:.2f} s for 2,000")
        assert large[step] < 25 * small[step]
