"""Filter a cell's outputs, keeping only those that are small and cannot run in a browser.

That is plain text, PNG and JPEG, and Markdown, which every page shows through `safe_html`.
Other pictures, formulas and HTML are wrapped in Markdown, since Formgrader would put them into
its page as they are.
"""

import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from autograder.core.notebooks import data_url, picture_in

MOST_TEXT = 20_000  # characters in a cell; once they are spent, SHORT_TEXT between two displays
SHORT_TEXT = 2000
MOST_OUTPUTS, MOST_DISPLAYS, MOST_DISPLAY_BYTES = 200, 50, 6_000_000
CUT, MARKDOWN = "\n[output cut]\n", "text/markdown"


def keep(outputs: list[NotebookNode], kind: str, content: dict[str, Any]) -> None:
    """Append one output, given as its type and content, as far as the cell's limits allow.

    Text and displays have separate limits, so that no amount of printing costs a plot.
    """
    del outputs[MOST_OUTPUTS:]
    data = content.get("data", {})
    if kind == "error":  # never dropped for lack of room, since a grade may depend on it
        lines = [_shorten(line) for line in content.get("traceback", [])[-10:]]
        name, value = _shorten(content.get("ename"), 100), _shorten(content.get("evalue"))
        outputs.append(error_output(name, value, lines))
    elif display := _display(data):
        _add_display(outputs, *display)
    elif kind == "execute_result":  # nor this: nbgrader reads it as partial credit
        outputs.append(new_output(kind, {"text/plain": _shorten(data.get("text/plain") or " ")}))
    else:
        _add_text(outputs, str(content.get("text", f"{data.get('text/plain', '')}\n")))


def error_output(name: str, message: str, traceback: list[str] | None = None) -> NotebookNode:
    return new_output("error", ename=name, evalue=message, traceback=traceback or [message])


def errors_in(outputs: list[NotebookNode]) -> list[str]:
    """Return each error among a cell's outputs, as "Name: text"."""
    return [f"{each.ename}: {each.evalue}" for each in outputs if each.output_type == "error"]


def _display(data: dict[str, Any]) -> tuple[str, str] | None:
    """Return the format and content in which to keep an output, unless its plain text will do."""
    if picture := picture_in(data):
        if picture[0] in ("image/png", "image/jpeg"):
            return picture
        return MARKDOWN, f"![A figure drawn by this code]({data_url(*picture)})"
    if text := data.get(MARKDOWN) or data.get("text/latex"):
        return MARKDOWN, _shorten(text, MOST_DISPLAY_BYTES)
    # A data frame's plain text is a table too, but that of HTML(...) only names the object.
    if "text/html" in data and str(data.get("text/plain", "<")).startswith("<"):
        page = _shorten(data["text/html"], MOST_DISPLAY_BYTES)
        page = re.sub(r"(?is)<(style|script)\b.*?(</\1>|\Z)", "", page)
        return MARKDOWN, f"<div>{' '.join(page.split())}</div>"
    return None


def _add_display(outputs: list[NotebookNode], mime: str, content: str) -> None:
    """Past the limits, the newest display replaces the one before: the last is often the result."""
    if (room := MOST_DISPLAY_BYTES - len(content)) < 0:
        _add_text(outputs, f"\n[a figure of over {MOST_DISPLAY_BYTES // 10**6} MB was left out]\n")
        return
    shown = [i for i, output in enumerate(outputs) if output.output_type == "display_data"]
    while len(shown) >= MOST_DISPLAYS or sum(len(*outputs[i].data.values()) for i in shown) > room:
        later = outputs[shown[-1] + 1 :]
        del outputs[shown.pop() :]
        _add_text(outputs, CUT)
        for output in later:
            keep(outputs, output.output_type, output)
    outputs.append(new_output("display_data", {mime: content}))


def _add_text(outputs: list[NotebookNode], text: str) -> None:
    if outputs and outputs[-1].output_type == "stream":
        text = outputs.pop().text + text  # where the kernel happened to flush means nothing
    if "\r" in text:  # a progress bar writes over its line
        text = re.sub(r"(?m)^.*\r(?=[^\r\n])", "", text)
    room = MOST_TEXT - sum(len(output.get("text", "")) for output in outputs)
    # All of it becomes stdout, because nbgrader gives 0 to a test that writes to stderr.
    outputs.append(new_output("stream", text=_shorten(text, max(room, SHORT_TEXT))))


def _shorten(value: object, limit: int = SHORT_TEXT) -> str:
    """Cut the middle out of a long text, whose results tend to stand at its end."""
    text = str(value)
    if len(text) > limit + len(CUT):
        text = text[: limit // 2] + CUT + text[-(limit // 2) :]
    return text.encode(errors="replace").decode()
