"""The `pac` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

from pac_tools.cli import classroom, grading, publishing, teaching
from pac_tools.cli.group import main
