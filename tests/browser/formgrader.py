"""What a marker does in Formgrader, which shows a change before the server has stored it."""

import contextlib

# The page scrolls slowly to each input, which can move a button from under a pressed mouse.
STILL = "!jQuery('html').is(':animated')"


@contextlib.contextmanager
def stored(page):
    """Ends when the server has answered what is done inside, and the page has drawn the answer."""
    page.wait_for_function(STILL)
    with page.expect_response(lambda response: response.request.method == "PUT"):
        yield
    page.evaluate("window.formgrader?.saving()")
    page.wait_for_function("jQuery.active == 0")


def wait_for_marks(page):
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
    page.wait_for_function(f"MathJax.loaded && {STILL}")


def fill_in(page, inputs):
    wait_for_marks(page)
    for name, value in inputs.items():
        with stored(page):
            page.locator(f"#{name}").fill(value)
            page.locator(f"#{name}").blur()
