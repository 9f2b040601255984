import pytest

from autograder.classroom.matching import Person, enrolled
from autograder.classroom.roster import read_roster
from autograder.core.course import CourseError
from tests.autograder.classroom.files import GERMAN, GRADEBOOK, SPANISH, WORKSHEET, load

CLEAN = "id,first_name,last_name,email\n007,Zoë,Muñoz Demo,z@example.edu\n"
ZOE = Person("007", "Zoë", "Muñoz Demo", "z@example.edu")


def read(tmp_path, text, **options):
    path = tmp_path / "roster.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    table, entries = read_roster(path, **options)
    return [person for _, person, _ in entries], " ".join(table.notes)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "cp1252", "utf-16")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",,\n", "\n,,,\n\n")),
        *(CLEAN.replace("007", kept) for kept in ('="007"', "'007", "\xa0007\u200b")),
        CLEAN.replace("ë", "e\u0308"),
        "Class list, spring\nID\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "id,first_name,last_name,email\nTotal: 1 students,,,\n",
        "E-Mail,Surname,Room,Given Name,Student No.\nz@example.edu,Muñoz Demo,4,Zoë,007",
        'Username,Name,Email address\n007,"Muñoz Demo, Zoë",z@example.edu',
        "Matrikelnummer;Vorname;Name;E-Mail-Adresse\n007;Zoë;Muñoz Demo;z@example.edu",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text)[0] == [ZOE]


def test_an_assumed_encoding_is_shown_and_can_be_corrected(tmp_path):
    czech = "id,name\n1,Demo Dvořák\n".encode("cp1250")
    assert "Dvoøák" in read(tmp_path, czech)[1]
    assert read(tmp_path, czech, encoding="cp1250")[0] == [Person("1", "Demo", "Dvořák")]
    for wrong in ("utf-8", "no-such-encoding"):
        with pytest.raises(CourseError, match=f"is not {wrong} text"):
            read(tmp_path, czech, encoding=wrong)


def test_no_other_encoding_is_guessed(tmp_path):
    mac = "id,name\n1,Hélène Façon\n".encode("mac-roman")
    with pytest.raises(CourseError, match="not UTF-8 or Windows-1252"):
        read(tmp_path, mac)
    assert read(tmp_path, mac, encoding="macintosh")[0] == [Person("1", "Hélène", "Façon")]


@pytest.mark.parametrize("number", ["", "17"])
def test_emails_serve_where_moodles_id_number_is_not_filled_in(tmp_path, number):
    text = f"First name,ID number,Email address\nA,{number},a@example.edu\nB,,b@example.edu\n"
    assert [person.id for person in read(tmp_path, text)[0]] == ["a@example.edu", "b@example.edu"]


def test_canvas_gradebook_gives_logins_and_canvas_ids(tmp_path):
    people, _ = read(tmp_path, GRADEBOOK)
    assert [person.id for person in people] == ["007", "van", "twin1", "twin2"]
    assert people[1] == Person("van", "Test", "van Example", "", "12")


@pytest.mark.parametrize(
    "text", [WORKSHEET, GERMAN, SPANISH, SPANISH.replace("Dirección de correo", "E-posta")]
)
def test_moodle_participant_numbers_do_not_become_ids(tmp_path, text):
    assert read(tmp_path, text)[0][0] == Person("zoe@example.edu", "Zoë", "Démo", "zoe@example.edu")


def test_a_wide_roster_is_not_taken_for_moodles_worksheet(tmp_path):
    text = "id,name,Canvas ID,year,credits,group,major\ns1,Demo,12.0,2,6,A,CS\n"
    assert read(tmp_path, text)[0] == [Person("s1", "", "Demo", "", "12")]


def test_the_id_column_can_be_named(tmp_path):
    assert read(tmp_path, "id,Konto\n1,demo\n", id_column="konto")[0] == [Person("demo")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((f"id,name\n{id},Demo\n", "line 2: .* cannot name") for id in ("../x", "*", "#N/A")),
        ("id,name\n1.23E+08,Demo\n", "turned an id into the number"),
        ("id,name\n,Demo\n", "line 2: 'Demo' has no id"),
        ("id,name\n1,Demo, Student\n", "beyond the header's 2 columns"),
        ('id,name,email\n1,"Demo,a@example.edu\n2,Test,b@example.edu\n', "line 2: a quote"),
        pytest.param('id,name\n1,"Demo\n' + "2,Demo\n" * 20_000, "line 2: a quote", id="long"),
        ("id,email\na,a@example.edu\n,b@example.edu\n", "line 3: .* has no id"),
        ("id,name,ID\n1,Demo,2\n", "2 columns called 'id'"),
        ("id,name\n", "no students"),
        ("1,Demo\n", "no header row"),
        ("", "no header row"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("rows", "message"),
    [("Demo,One\ndemo,Two", "also on line 3"), ("7,Zoë", "dropped leading zeros")],
)
def test_a_bad_roster_changes_nothing(course, rows, message):
    before = enrolled(course)
    assert message in load(course, f"id,name\nnew,Good Row\n{rows}\n", status=1)
    assert enrolled(course) == before


def test_a_second_list_updates_the_same_students(empty):
    load(empty, "student number,email\n0012,van@example.edu\ngone,\n")
    output = load(empty, GRADEBOOK)
    assert "3 added, 1 updated" in output and "kept: gone" in output
    assert Person("0012", "Test", "van Example", "van@example.edu", "12") in enrolled(empty)
    assert "0 added, 0 updated, 4 unchanged" in load(empty, GRADEBOOK)


@pytest.mark.parametrize("names", [("Demo Student 01", "Demo Student 02"), ("", "Demo"), ("", "")])
def test_a_placeholder_address_does_not_make_two_students_one(empty, names):
    load(empty, f"id,name,email\ns1,{names[0]},none@example.edu\n")
    before, second = enrolled(empty), f"s2,{names[1]},none@example.edu\n"
    assert "is s2 the roster's s1" in load(empty, f"id,name,email\n{second}", status=1)
    assert enrolled(empty) == before
    assert "1 added, 0 updated" in load(empty, f"id,name,email\ns1,,\n{second}")


def test_an_address_without_a_name_counts_only_if_other_rows_change_their_ids_too(course):
    one, other = "id,email\nzoe,zoe@example.edu\n", "v,van@example.edu\n"
    assert "is zoe the roster's 007" in load(course, one, status=1)
    assert "0 added, 0 updated, 2 unchanged" in load(course, one + other)


def test_an_address_and_a_name_show_the_same_student_under_a_new_id(course):
    assert "keeps that id" in load(course, "id,name,email\nzd,Zoe A. Demo,zoe@example.edu\n")
