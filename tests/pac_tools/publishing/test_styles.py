"""Which rules of a theme stay."""

import pytest

from pac_tools.publishing.book import without_unused_styles

THEME = "site_libs/bootstrap/light.css"
SITE = {"page.html": b'<p class="shown">', "menu.js": b'menu.classList.add("opened")'}


@pytest.mark.parametrize(
    "css",
    [
        "p{margin:.5em}",
        ".shown.opened>p{top:0}",
        ".absent,.shown{top:0}",
        "p:not(.absent){top:0}",
        'a[href$=".absent"]{content:"}"}',
        "@media print{.shown{top:0}}",
        "@keyframes fade{50.5%{opacity:0}}",
    ],
)
def test_a_rule_that_can_match_stays(css):
    unused = ".absent{top:0}.shown .absent,.shown-not{top:0}@media print{.absent{top:0}}"
    files = SITE | {THEME: f"{unused}{css}{unused}".encode(), "own.css": unused.encode()}
    assert without_unused_styles(files) == files | {THEME: css.encode()}
