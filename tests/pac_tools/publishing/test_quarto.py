import pytest

from autograder.core.course import CourseError
from pac_tools.publishing.quarto import quarto_version, render


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (None, "not on your PATH"),
        ("echo 1.4.557", "Quarto 1.4, which is too old"),
        ("echo no deno >&2; exit 1", "does not start: no deno"),
    ],
)
def test_an_unusable_quarto_is_named_with_the_cure(tmp_path, monkeypatch, script, complaint):
    if script:
        (tmp_path / "quarto").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "quarto").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match=f"(?s){complaint}.*conda install"):
        quarto_version()


@pytest.mark.slow
@pytest.mark.usefixtures("quarto")
def test_a_failure_quotes_quarto():
    with pytest.raises(CourseError, match="unknown variable: no-such-function"):
        render({"page.typ": b"#no-such-function()"}, "typst compile page.typ")
