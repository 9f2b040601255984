"""Keep the newest unedited copy of each file that handouts have brought, in .pac/handout/.

A handout's manifest lists every version that each file has had, the present one last. A version
that is not known here yet is newer than those that are, so handouts may be run in any order.
`weeks` is how many weeks a handout has: one with more has the same notebooks with more links.
"""

from pathlib import Path
from typing import Any

from . import files
from .files import StartError, contents, file_hash, short_hash, write

KEPT, MANIFEST = ".pac/handout", "handout.json"
CODE = ("pac_lib", "starter", "start.py")  # these are replaced together
OURS = (*CODE, MANIFEST, "README.md", "pyproject.toml", "build")
UNZIP_AGAIN = "Unzip the newest handout into a new folder, and run the start.py there."

Entry = dict[str, Any]  # versions, weeks, and the file's hash under the key "fingerprint"


class Received:
    """An unzipped handout, or the course folder's copy of the newest files from all of them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = files.read_json(folder / MANIFEST)
        self.code: Entry = manifest.get("code", {})
        self.files: dict[str, Entry] = manifest.get("files", {})
        self.requirements: dict[str, str] = manifest.get("requirements", {})

    def is_whole(self) -> bool:
        """Whether the library and the starter are as they were sent."""
        code = contents(self.folder, CODE)
        return self.code.get("fingerprint") == short_hash(sorted(code.items()))

    def holds(self, name: str) -> bool:
        """Whether the file is here, and still as it was sent."""
        return self.files.get(name, {}).get("fingerprint") == file_hash(self.folder / name)

    def students_work(self) -> dict[str, bytes]:
        """What a student wrote or added here, in the handout and not in the course folder."""
        paths = files.visible_files(self.folder)
        environments = tuple(n.removesuffix("pyvenv.cfg") for n in paths if "pyvenv.cfg" in n)
        added = [name for name in paths if name.partition("/")[0] not in OURS]
        own = [name for name in added if not (name.startswith(environments) or self.holds(name))]
        return contents(self.folder, own)

    def take(self, handout: "Received") -> None:
        """Keep what is newer in the handout, unless it was edited or lost there."""
        self.requirements = handout.requirements | self.requirements
        if not (self.is_whole() and handout.code) or _is_newer(handout.code, self.code):
            if not handout.is_whole():
                raise StartError(f"Files in {handout.folder} are missing or changed. {UNZIP_AGAIN}")
            files.mirror(handout.folder, self.folder, CODE)
            self.code = handout.code
            self.requirements |= handout.requirements
        for name, entry in handout.files.items():
            if self.holds(name) and not _is_newer(entry, self.files[name]):
                continue
            if handout.holds(name):
                write(self.folder / name, (handout.folder / name).read_bytes())
                self.files[name] = entry
            elif not self.holds(name) or entry["versions"][-1] not in self.files[name]["versions"]:
                print(f"{name} in this handout was changed, so it is no blank copy. {UNZIP_AGAIN}")
        manifest = {"code": self.code, "files": self.files, "requirements": self.requirements}
        files.write_json(self.folder / MANIFEST, manifest)


def _is_newer(offered: Entry, held: Entry) -> bool:
    if offered["versions"][-1] == held["versions"][-1]:
        return offered["weeks"] >= held["weeks"]
    return offered["versions"][-1] not in held["versions"]
