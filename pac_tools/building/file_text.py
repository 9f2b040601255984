"""Extract the text of a notebook, PDF, spreadsheet or archive, to search it for leaks."""

import base64
import bz2
import codecs
import contextlib
import gzip
import html
import io
import json
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile, ZipFile

import pypdfium2

NO_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".woff", ".woff2", ".mp3", ".mp4", ".webm")
DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip, b"BZh": bz2, b"\xfd7z": lzma}
# 7z, RAR, Zstandard, Parquet, Feather and HDF5.
PACKED = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"PAR1", b"ARROW1", b"\x89HDF")
UNREADABLE = (ValueError, OSError, EOFError, RuntimeError, BadZipFile, zlib.error, lzma.LZMAError)
EMBEDDED = re.compile(r"data:(?P<kind>[\w.+-]+)/[\w.+;=-]+;base64,(?P<data>[A-Za-z0-9+/]+)")
TAG = re.compile(r"</?[A-Za-z][\w:-]*(\s+[\w:-]+=(\"[^\"]*\"|'[^']*'))*\s*/?>")
# In HTML, and in the XML of office programs.
END_OF_CELL = re.compile(r"</(td|th|c|si|w:tc|table:table-cell)>\s*")
END_OF_LINE = re.compile(r"</(tr|row|li|div|h\d|(\w+:)?p)>|<br\s*/?>")
ATTRIBUTE = re.compile(r'\s(?:href|alt|title|value|content|data-[\w-]+)="([^"]*)')


def file_text(name: str, data: bytes) -> str:
    """The file's text, and that of the files inside it. Raises one of UNREADABLE."""
    return _plain(_extracted(name.lower(), data))


def readable_texts(files: dict[str, bytes]) -> dict[str, str]:
    """The text of each file that can be opened, by its name."""
    texts = {}
    for name, data in files.items():
        with contextlib.suppress(*UNREADABLE):
            texts[name] = file_text(name, data).strip()
    return texts


def notebook_text(part: Any) -> str:
    """All the text in a notebook or a cell, with its outputs and metadata, and no pictures."""
    return _plain("\n".join(_strings(part)))


def _extracted(name: str, data: bytes) -> str:
    if name.endswith(NO_TEXT):
        return ""
    if data.startswith(PACKED):
        raise ValueError("save it as a zip, CSV or npz file")
    if data.startswith(b"%PDF-"):
        with pypdfium2.PdfDocument(data) as document:
            return "\n".join(page.get_textpage().get_text_range() for page in document)
    if data.startswith(b"PK\x03\x04"):
        with ZipFile(io.BytesIO(data)) as archive:
            return "\n".join(f"{n}\n{file_text(n, archive.read(n))}" for n in archive.namelist())
    if module := DECOMPRESSORS.get(data[:3]):
        return _extracted(name.rpartition(".")[0], module.decompress(data))
    if name.endswith((".ipynb", "search.json")):
        return "\n".join(_strings(json.loads(data)))
    if name.endswith(".json"):  # in which an accented letter may be an escape
        with contextlib.suppress(ValueError):
            return json.dumps(json.loads(data), ensure_ascii=False)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    # Without their zero bytes, the wide strings of .xls and .npy files read as ordinary ones.
    data = re.sub(rb"\0{4,}", b"\t", data).replace(b"\0", b"")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _plain(text: str) -> str:
    """Without markup, ligatures or a PDF's hyphens. A table's cells are parted by tabs."""
    text = EMBEDDED.sub(_embedded_text, text)
    attributes = ATTRIBUTE.findall(text)
    text = TAG.sub("", END_OF_LINE.sub("\n", END_OF_CELL.sub("\t", text)))
    text = re.sub("[\ufffe\x02\xad\r]", "", html.unescape("\n".join([text, *attributes])))
    return unicodedata.normalize("NFKC", text)


def _embedded_text(address: re.Match[str]) -> str:
    if address["kind"] not in ("text", "application") or len(address["data"]) % 4 == 1:
        return ""
    return file_text("", base64.b64decode(address["data"] + "=="))


def _strings(part: Any) -> Iterator[str]:
    if isinstance(part, list):
        for item in part:
            yield from _strings(item)
    elif isinstance(part, dict):
        for key, item in part.items():
            if isinstance(item, int | float):
                yield f"{key}: {item}"
            elif key == "application/pdf":
                yield file_text("", base64.b64decode("".join(item)))
            elif key not in ("image/png", "image/jpeg", "image/gif"):
                yield from _strings(item)
    elif isinstance(part, str):
        yield part
