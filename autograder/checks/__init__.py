"""The classes and functions for writing a week's checks.py. docs/checks.md is the guide."""

from autograder.checks.comparing import Comparison as compare
from autograder.checks.comparing import satisfy
from autograder.checks.exercise import Case, Exercise, Mistake, Speed
from autograder.checks.patterns import Edge, Slip
from pac_lib.selfcheck.forms import brief, same
