import functools
import subprocess
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pac_tools.release.edition import Edition, content_hash
from pac_tools.release.lectures import read_lectures

WIDGET = "application/vnd.jupyter.widget-view+json"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4//8/AAX+Av4N70a4AAAAAElFTkSuQmCC"
)


def mark_released(course, week):
    """Record an edition without verifying it, which other tests cover."""
    assignment = course.notebook("release", week).read_text()
    lectures = read_lectures(course, week)
    when = "2027-02-15T09:00:00+00:00"
    Edition(week, when, content_hash(course, week), assignment, lectures).save(course, week)


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags, prints="", shows=""):
    outputs = [new_output("stream", text=prints)] if prints else []
    if shows:
        outputs.append(new_output("display_data", {"image/png": PIXEL, "text/plain": shows}))
    return new_code_cell(source, outputs=outputs, metadata={"tags": list(tags)})


def notebook(*cells):
    return new_notebook(cells=list(cells))


def visit(page, address):
    """Open a page, which must load without an error and from its own host alone."""
    failures = []
    page.on("pageerror", lambda error: failures.append(str(error)))
    page.on("response", lambda answer: answer.status >= 400 and failures.append(answer.url))
    page.goto(address)
    page.evaluate("async () => { await window.formulasAreSet; await document.fonts.ready }")
    page.wait_for_load_state("networkidle")
    assert not failures and not page.outside


def pdf_text(path, *options):
    command = ["pdftotext", *options, path, "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@functools.cache
def axe_script():
    folder = subprocess.run("npm root -g", shell=True, capture_output=True, text=True).stdout
    path = Path(folder.strip()) / "axe-core/axe.min.js"
    if not path.exists():
        pytest.skip("axe-core is not installed: npm install -g axe-core")
    return path


def grave_findings(page):
    """What axe-core finds serious or critical in the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=axe_script())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    return [
        (violation["id"], node["html"][:150], node["failureSummary"][:250])
        for violation in violations
        for node in violation["nodes"][:3]
        if node["impact"] in ("serious", "critical")
    ]


def unrendered_deck(name, source, pictures):
    """Stands in for `make_deck`, and gives the Markdown that Quarto would get."""
    return {f"{name}.md": source}, []
