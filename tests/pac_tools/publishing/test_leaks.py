"""What the leak check reads of a site."""

import json
from types import SimpleNamespace

import pytest

from autograder.core.course import CourseError
from pac_tools.publishing.site import Site
from tests.pac_tools.building.test_secrets import pdf
from tests.support import copy_course

# Week 6's majority vote is so short that three lectures have a phrase of it each.
PHRASES = ["return lambda X: np.where(", "np.sum([h(X) for h in voters], ", "axis=0) >= 0, 1, -1)"]
FORMS = {"one.html": str.encode, "book.pdf": pdf, "search.json": lambda s: json.dumps([s]).encode()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return SimpleNamespace(course=copy_course(tmp_path_factory.mktemp("leaks"), ["week06"]))


@pytest.mark.parametrize("name", FORMS)
def test_phrases_add_up_to_a_solution_only_if_they_lie_near_each_other(site, name):
    far_apart, near = ((" so" * words + " ").join(PHRASES) for words in (600, 400))
    Site._refuse_leaks(site, {name: FORMS[name](far_apart)})
    with pytest.raises(CourseError, match=f"{name} quotes .* majority_vote"):
        Site._refuse_leaks(site, {name: FORMS[name](near + " so" * 600 + f" {PHRASES[0]}")})
