"""Collecting from nbgrader's exchange."""

import os
import shutil
from datetime import datetime
from pathlib import Path

from autograder.classroom import exchange
from autograder.core.collected import origin
from tests.autograder.classroom.files import collect, contents, hand_in
from tests.support import pac


def test_a_resubmission_replaces_and_every_attempt_is_kept(course):
    hand_in(course, "van", 1, "one")
    hand_in(course, "van", 2, "two")
    assert "1 new" in pac(course, "collect", 1)
    hand_in(course, "van", 3, "three")
    assert "1 replaced" in pac(course, "collect", 1)
    assert "1 unchanged" in pac(course, "collect", 1)
    assert contents(course, "van")["week01.ipynb"] == b"three"
    kept = contents(course, "van", "attempts")
    assert [kept[name] for name in sorted(kept) if name.endswith("ipynb")] == [b"one", b"two"]
    assert origin(course, "week01", "van").route == "exchange"


def test_work_edited_in_the_exchange_does_not_keep_its_old_time(course):
    entry = hand_in(course, "van", 5, "on time")
    (entry / "timestamp.txt").write_text("2000-01-01")
    pac(course, "collect", 1)
    (entry / "week01.ipynb").write_text("improved later")
    pac(course, "collect", 1)
    folder = course.folder("submitted", "van", "week01")
    assert course.coursedir().get_existing_timestamp(folder) == datetime(2030, 1, 5, 12)
    assert contents(course, "van")["week01.ipynb"] == b"on time"


def test_an_entry_collected_while_being_written_is_taken_again(course):
    entry = hand_in(course, "van", 1, "hal")
    (entry / "submission_secret.txt").unlink()
    pac(course, "collect", 1)
    shutil.rmtree(entry)
    hand_in(course, "van", 1, "half and half")
    pac(course, "collect", 1)
    assert contents(course, "van")["week01.ipynb"] == b"half and half"


def test_bad_entries_stop_nothing_and_bring_no_staff_file(course, monkeypatch):
    solutions = course.root / "source" / "week01"
    (solutions / "week01.ipynb").write_text("SOLUTION")
    inbound = hand_in(course, "van", 1, "fine").parent
    (inbound / "van+week01+no time+abc").mkdir()
    (inbound / "a*b+week01+2030-01-01").mkdir()
    (inbound / "van+week01+2030-02-01").symlink_to(solutions)
    linked = hand_in(course, "007", 1, "")
    (linked / "link.ipynb").symlink_to(solutions / "week01.ipynb")
    (linked / "folder").symlink_to(solutions)
    os.mkfifo(linked / "pipe")
    locked, iterdir = hand_in(course, "twin1", 1, "locked"), Path.iterdir

    def guarded(path):  # file modes do not stop root, whom CI may run as
        if path == locked:
            raise PermissionError("Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", guarded)
    assert pac(course, "collect", 1).count("Skipped") == 3
    assert contents(course, "van")["week01.ipynb"] == b"fine"
    assert set(contents(course, "007")) == {
        "week01.ipynb",
        "timestamp.txt",
        "submission_secret.txt",
    }
    for name in ("link.ipynb", "folder", "pipe"):
        assert f"{name} could not be copied" in origin(course, "week01", "007").refused
    assert "Permission denied" in origin(course, "week01", "twin1").refused
    monkeypatch.undo()
    pac(course, "collect", 1)
    assert contents(course, "twin1")["week01.ipynb"] == b"locked"


def test_a_classmate_cannot_submit_in_anothers_name(course, monkeypatch):
    hand_in(course, "van", 1, "mine")
    forged = hand_in(course, "van", 2, "forged")
    monkeypatch.setattr(os, "getuid", lambda: -1)
    monkeypatch.setattr(exchange, "find_owner", lambda p: "007" if p == str(forged) else "van")
    assert "in van's name, but 007 made it" in pac(course, "collect", 1)
    assert contents(course, "van")["week01.ipynb"] == b"mine"


def test_an_unknown_login_is_collected_listed_and_can_be_matched(course):
    hand_in(course, "zdemo", 1, "work")
    assert "zdemo is not on the roster" in pac(course, "collect", 1)
    pac(course, "collect", 1, "--match", "zdemo=007")
    assert contents(course, "007")["week01.ipynb"] == b"work"
    assert not contents(course, "zdemo")


def test_two_routes_do_not_take_turns(course):
    hand_in(course, "007", 1, "exchange")
    pac(course, "collect", 1)
    collect(course, {"demozoe_11_100_week01.ipynb": "canvas"})
    pac(course, "collect", 1)
    assert contents(course, "007") == {"week01.ipynb": b"canvas"}


def test_without_an_exchange_the_message_names_both_ways(course):
    output = pac(course, "collect", 1, status=1)
    assert "pac release week01" in output and "FILE.zip" in output
