"""Find pictures and outputs that a student sees in the notebook, but a marker would not."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from pac_lib.handin.cells import Cell
from pac_lib.handin.corrections import Json

# The grader's own limits and formats. A test keeps the two lists the same.
MOST_BYTES, MOST_CELLS = 50 * 10**6, 2000
FORMATS = {f"image/{kind}" for kind in "png jpeg jpg gif webp avif bmp svg+xml".split()}
DOCUMENTS = (".pdf", ".png", ".jpg", ".jpeg", ".heic", ".docx", ".tex")
PASTE = "Double-click the cell, and paste or drag the picture itself into it."


def missing_pictures(cells: list[Cell], stamp: Json) -> list[str]:
    """The pictures and documents that the student's text shows, and the file does not hold."""
    given = {address for text in stamp.get("given", {}).values() for address in _addresses(text)}
    given.update(stamp.get("files", []))
    return [
        f"{cell.title}: {fault} {PASTE}"
        for cell in cells
        if cell.kind == "markdown"
        for address in _addresses(cell.source)
        if address not in given and (fault := _fault(address, cell))
    ]


def over_the_limits(path: Path, cells: list[Cell]) -> list[str]:
    """Why the grader would refuse the whole file, if it would."""
    if len(cells) > MOST_CELLS:
        return [f"The notebook has {len(cells)} cells, and the grader takes at most {MOST_CELLS}."]
    if (size := path.stat().st_size) <= MOST_BYTES:
        return []
    largest = max(cells, key=lambda cell: len(str(cell.stored)))
    return [
        f"The file has {size / 1e6:.1f} MB, and the grader takes at most {MOST_BYTES // 10**6}. "
        f"The largest cell: {largest.title}. Use smaller photos (a screenshot of one will do), "
        "or choose Edit > Clear Outputs of All Cells."
    ]


def _fault(address: str, cell: Cell) -> str:
    scheme, _, name = address.partition(":")
    if scheme == "attachment":
        attached = {unquote(key): data for key, data in cell.stored.get("attachments", {}).items()}
        if name not in attached:
            return f"the picture {name} is not in the file; its text came without it."
        kinds = set(attached[name])
    elif scheme == "data":
        kinds = {name.partition(";")[0].replace("/jpg", "/jpeg")}
    else:
        return f"{address} is only linked, so it is not in the file that you hand in."
    return "" if kinds & FORMATS else "a picture cannot be shown. Save it as PNG or JPEG."


def _addresses(markdown: str) -> list[str]:
    import mistune  # Jupyter's own Markdown library

    renderer = mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)  # keeps file:
    parser = _Addresses()
    parser.feed(str(mistune.create_markdown(renderer=renderer, plugins=["math"])(markdown)))
    return parser.found


class _Addresses(HTMLParser):
    """Collects the addresses of a page's pictures, and of its links to documents on the disk."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        address = unquote(dict(attrs).get("href" if tag == "a" else "src") or "")
        is_document = address.lower().endswith(DOCUMENTS) and not address.startswith("http")
        if address and (tag == "img" or is_document):
            self.found.append(address)
