"""The `pac` command, and all that it does besides grading: release, publishing and exams."""

import sys
from pathlib import Path

# jsonschema loads this parser of web addresses if it can, and that takes seconds.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def shipped_folder() -> Path:
    """Where the installed version has the course's files: inside the wheel, or in the clone."""
    in_wheel = Path(__file__).with_name("template")
    return in_wheel if in_wheel.is_dir() else Path(__file__).parents[1]
