"""Class records and staff's files are found in any kind of file, and namesakes are let be."""

import base64
import gzip
import io
import json
import re
import shutil
import tarfile
import textwrap
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from autograder.core.course import Course
from pac_tools.building.file_text import file_text
from pac_tools.building.leaks import Secrets, file_leaks
from pac_tools.exams.history import History
from pac_tools.problems import read_sheet
from tests.support import ROOT, copy_course

ROSTER = [
    ("lovel7", "Ada", "Lovelace", "ada@example.org"),
    ("20270042", "Jiří Pavel", "Dvořák", ""),
    ("20270043", "Zoë", "O'Neill-Müller", ""),
    ("max", "Will", "Power", ""),
    ("mean", "Steve", "Hanneke", ""),
    ("larsen1", "Kasper", "Larsen", ""),
    ("mark", "Mark", "Long", ""),
    ("7", "Lena", "Lecturer", "lena@example.org"),
    ("20270044", "伟", "王", ""),
]
GRADES = pd.DataFrame({"first": ["Zoë"], "last": ["O'Neill-Müller"], "week01": [87.5]})


@pytest.fixture(scope="module")
def secrets(tmp_path_factory, empty_gradebook):
    course = copy_course(tmp_path_factory.mktemp("secrets") / "course", ["week01"])
    shutil.copy(empty_gradebook, course.root)
    schedule = course.root / "course/schedule.toml"
    schedule.write_text(schedule.read_text().replace('author = ""', 'author = "Dr Lena Lecturer"'))
    with course.gradebook() as gradebook:
        for name, first, last, email in ROSTER:
            gradebook.add_student(name, first_name=first, last_name=last, email=email)
    return Secrets(course)


def pdf(text):
    figure, file = Figure(figsize=(9, 40)), io.BytesIO()
    figure.text(0, 0, textwrap.fill(text, 90), parse_math=False, size=6)
    figure.savefig(file, format="pdf")
    return file.getvalue()


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:xz") as archive:
        member = tarfile.TarInfo("a.csv")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def output(**data):
    return json.dumps({"cells": [{"outputs": [{"data": data}]}]}).encode()


def test_a_grade_is_found_in_every_kind_of_file(secrets):
    csv = GRADES.to_csv()
    np.savez_compressed(
        arrays := io.BytesIO(), names=np.array(["Zoë O'Neill-Müller", "a longer name than hers"])
    )
    cells = "<sst><si><t>Zoë</t></si><si><t>O&apos;Neill-Müller</t></si></sst>"
    runs = "<w:p><w:t>Zoë O'Nei</w:t><w:t>ll-Müller got 87.</w:t></w:p>"
    link = f'<a href="data:text/csv;base64,{base64.b64encode(csv.encode()).decode()}">a</a>'
    files = {f"{code}.csv": csv.encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")} | {
        "a.csv.gz": gzip.compress(csv.encode()),
        "a.tar.xz": tarred(csv.encode()),
        "a.zip": zipped("b.zip", zipped("c.pdf", pdf("Zoë O'Neill-Müller: 87"))),
        "a.xlsx": zipped("xl/sharedStrings.xml", cells),
        "a.docx": zipped("word/document.xml", runs),
        "a.npz": arrays.getvalue(),
        "a.json": GRADES.add_suffix("_name").to_json(orient="records").encode(),
        "printed.ipynb": output(**{"text/plain": str(GRADES)}),
        "table.ipynb": output(**{"text/html": GRADES.to_html().splitlines(True)}),
        "link.html": link.encode(),
    }
    assert secrets.leaks_in(files) == [
        f"{name} shows the name, address or grade of 20270043" for name in files
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Write to ADA@example.org.",
        "lovel7,97",
        "{'lovel7': 97.0}",
        "Lovelace, Ada: B+",
        "| Jiri Dvorak | excused |",
        "Well done: Ada Lovelace scored 97/100 in 2027",
        "Ada,Lovelace,2027-03-01 10:00",
        "Ada Lovelace, Mark Long and Will Power must see me.",
        "20270042 55\n20270043 60\n20270044 70",
        "max,55\nmean,60\nmark,70",
        "王伟,88",
    ],
)
def test_class_records_are_found(secrets, text):
    assert "shows the name" in secrets.leaks_in_text(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "Steve Hanneke proved it, and Kasper Larsen, who read that, simplified it.",
        "| Steve Hanneke | 2016 |\n| Kasper Larsen | 2023 |\n| Mark Long | 1999 |",
        "Hanneke, Steve. The optimal sample complexity. JMLR 17(38), 2016.",
        "It takes will power to mark long proofs 3 times.",
        "Office hours:\nLena Lecturer\nlena@example.org",
        str(pd.Series([1, 2]).describe()),
        "\n".join(map(str, range(20270000, 20271000))),
    ],
    ids=lambda text: text[:20],
)
def test_namesakes_and_ordinary_words_are_let_be(secrets, text):
    assert secrets.leaks_in_text(text) == []


def test_the_course_itself_names_no_student(secrets):
    paths = [*ROOT.glob("course/*.ipynb"), *ROOT.glob("release/*/*"), ROOT / "docs/students.md"]
    assert secrets.leaks_in({path.name: path.read_bytes() for path in paths}) == []


@pytest.mark.parametrize("part", ["bank.md", "notes.md"])
def test_a_staff_file_is_known_once_typeset(secrets, part):
    path = Course(ROOT).staff("week01") / part
    text = read_sheet(path).problems[0].solution if part == "bank.md" else path.read_text()
    typeset = re.sub(r"\$+[^$]*\$+", "x 2", text)
    assert f"staff/week01/{part}" in secrets.leaks_in({"01-extra.pdf": pdf(typeset)})[0]


def test_quizzes_papers_and_the_record_of_exams_are_secret(course):
    (course.root / "exams").mkdir()
    (course.root / "exams/final-seed1-A.pdf").write_bytes(pdf("Question 1. Add 2 and 3."))
    History().save(course)
    secrets = Secrets(course)
    for name in ("staff/week01/quiz.py", "exams/final-seed1-A.pdf", "records/exams.json"):
        packed = zipped("more" + Path(name).suffix, (course.root / name).read_bytes())
        assert name in secrets.leaks_in({"01-extra.zip": packed})[0]
    assert secrets.leaks_in({"01-extra.pdf": pdf("Question 1. Add 2 and 4.")}) == []


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("01-Solutions.pdf", b"", "in its name"),
        ("01-midterm-key.pdf", b"", "in its name"),
        ("01-grades.csv", b"", "in its name"),
        ("01-helper.py", b"### BEGIN SOLUTION", "the staff's"),
        ("01-a.zip", zipped("a.txt", "For staff only"), "the staff's"),
        ("01-a.pdf", b"%PDF-1.4 and no more", "cannot be opened"),
        ("01-a.zip", zipped("a.txt", "text")[:30], "cannot be opened"),
        ("01-a.7z", b"7z\xbc\xaf", "save it as a zip"),
        ("01-a.parquet", b"PAR1", "save it as a zip"),
        ("01-key-ideas-and-remarks.txt", b"Notes", ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_may_be_the_staffs(secrets, tmp_path, name, data, says):
    (tmp_path / name).write_bytes(data)
    leaks = "".join(file_leaks({name: tmp_path / name}, secrets))
    assert says in leaks and bool(says) == bool(leaks)


@pytest.mark.parametrize(("encoding", "stray"), [("utf-16", b"x"), ("cp1252", b"\x81")])
def test_a_stray_byte_hides_no_name(encoding, stray):
    assert "Šárka Demo" in file_text("list.txt", "Šárka Demo, 97".encode(encoding) + stray)
