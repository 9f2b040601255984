"""The `pac` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

from pac_tools.cli import classroom, deciding, exams, grading, publishing, study, teaching
from pac_tools.cli.group import main

__all__ = ["classroom", "deciding", "exams", "grading", "main", "publishing", "study", "teaching"]
