"""The folder in which a student works. A file is replaced only if it is still as it was given."""

import itertools
from pathlib import Path
from urllib.parse import quote

from pac_lib.handin.corrections import answers_written, carried, changes, is_copy

from . import files
from .files import KEPT, Received, StartError, file_hash, notebook_in, short_hash, text_hash, write

NEWS, RECORD = "what-is-new.ipynb", ".pac/folder.json"
CARRIED = "is a correction, with your answers and photos from {}. Carry on in it, and hand it in."
REPLACED = "was corrected. You had not changed your copy, so it was replaced."


def update_from_handout(root: Path, handout: Path, fresh_week: str | None) -> str:
    """Bring the folder up to what was received. Return the page that JupyterLab should show."""
    folder, received = CourseFolder(root), Received(root / KEPT)
    blanks = {n: (received.folder / n).read_bytes() for n in received.files if received.holds(n)}
    if (fresh := f"{fresh_week}/{fresh_week}.ipynb") not in blanks and fresh_week:
        weeks = sorted({name.partition("/")[0] for name in blanks if "/" in name})
        raise StartError(f"There is no assignment {fresh_week!r}. You have: {', '.join(weeks)}.")
    folder.replace_unless_edited("start.py", (received.folder / "start.py").read_bytes())
    for name, work in Received(handout).students_work().items():
        folder.adopt(name, work, handout.name)
    for name, blank in sorted(blanks.items()):
        folder.offer(name, blank, received.files[name]["versions"][-1])
    if fresh_week:
        folder.news.append((folder.put_beside(fresh, "fresh", blanks[fresh]), "is blank.", []))
    return folder.report()


class CourseFolder:
    """A student's folder, and the record of what was put there.

    `given` has each file's last version, and the hashes of all its blank copies. `news` has what
    to tell the student: a file, a sentence about it, and the lines that changed in it.
    """

    def __init__(self, root: Path) -> None:
        self.root, record = root, files.read_json(root / RECORD)
        self.given: dict[str, dict] = record.get("given", {})
        self.adopted: list[str] = record.get("adopted", [])
        self.news: list[tuple[str, str, list[str]]] = []
        self.is_new = not self.given

    def offer(self, name: str, blank: bytes, version: str) -> None:
        """Add a file that is missing, or bring in a correction of one that is here."""
        path, given, new = self.root / name, self.given.get(name, {}), notebook_in(blank)
        is_current = given.get("version") == version
        work = None if is_current and path.exists() else self.work_on(name, blank)
        if self._is_blank(name, name) and given["digest"] != short_hash(blank):
            if not (is_current or work):  # else there may be only new links or outputs
                self.news.append((name, REPLACED, changes(notebook_in(path.read_bytes()), new)))
            write(path, blank)
        elif not (work or path.exists()):
            write(path, blank)
            self.news.append((name, "was missing, and is back." if given else "is new.", []))
        elif not (work or is_current or file_hash(path) == text_hash(blank)):
            place = self.put_beside(name, "corrected", blank)
            self.news.append((place, f"is the newest {path.name}. Yours is as you left it.", []))
        if work and not is_current:
            old = notebook_in(work.read_bytes())
            if changed := changes(old, new):
                place = self.put_beside(name, "corrected", carried(old, new))
                self.news.append((place, CARRIED.format(work.name), changed))
        self._note(name, blank, version)

    def work_on(self, name: str, blank: bytes) -> Path | None:
        """If the file is an assignment: the copy of it, under any name, with the most answers."""
        week, assignment, ranks = Path(name).stem, notebook_in(blank), {}
        if name != f"{week}/{week}.ipynb":
            return None
        places = files.visible_files(self.root) if name in self.given else [name]
        for place in places:
            path = self.root / place
            if path.suffix == ".ipynb" and path.is_file() and "-solutions" not in place:
                notebook = notebook_in(path.read_bytes())
                if is_copy(notebook, assignment, week) and not self._is_blank(place, name):
                    ranks[path] = answers_written(notebook), path.stat().st_mtime
        return max(ranks, key=ranks.__getitem__, default=None)

    def adopt(self, name: str, work: bytes, handout: str) -> None:
        """Copy in, once, what the student made in the folder of an unzipped handout."""
        if (key := short_hash([name, text_hash(work)])) not in self.adopted:
            place = name
            if not self._is_free(name, name):
                place = self.put_beside(name, f"from-{handout}", work)
            write(self.root / place, work)
            self.news.append((place, f"is your work, copied from {handout}. Carry on in it.", []))
            self.adopted.append(key)

    def replace_unless_edited(self, name: str, data: bytes) -> bool:
        """Write one of the starter's own files, and say whether that was possible."""
        if is_free := self._is_free(name, name):
            write(self.root / name, data)
            self._note(name, data, "")
        return is_free

    def report(self) -> str:
        """Print the news, and save the record. Return the page that JupyterLab should show."""
        printed, written, page = [], ["# What is new"], ""
        for name, words, changed in self.news:
            printed += [f"{name} {words}", *(f"  {line}" for line in changed)]
            written.append(f"- [`{name}`]({quote(name)}) {words}")
            written += ["\n".join(["~~~diff", *changed, "~~~"])] if changed else []
        if self.is_new and all(words == "is new." for _, words, _ in self.news):
            page = min((name for name in self.given if name.startswith("00-")), default="")
            printed = [f"It has {len(self.news)} new files. Begin with {page or 'the first'}."]
        elif self.news and self.replace_unless_edited(NEWS, files.page(written)):
            page = NEWS  # JupyterLab's window hides the terminal
        files.write_json(self.root / RECORD, {"given": self.given, "adopted": self.adopted})
        print(f"Your course folder is {self.root}. Do all your work there.")
        print(*(f"  {line}" for line in printed or ["Nothing is new."]), sep="\n")
        return page

    def put_beside(self, name: str, label: str, data: bytes) -> str:
        """Write a.ipynb as a-LABEL.ipynb, or a-LABEL-2.ipynb and so on if that holds other work."""
        for number in itertools.count(1):
            ending = f"-{label}" if number == 1 else f"-{label}-{number}"
            place = Path(name).with_stem(Path(name).stem + ending).as_posix()
            if self._is_free(place, name):
                write(self.root / place, data)
            if file_hash(self.root / place) == text_hash(data):
                break
        return place

    def _is_free(self, place: str, name: str) -> bool:
        return not (self.root / place).exists() or self._is_blank(place, name)

    def _is_blank(self, place: str, name: str) -> bool:
        return file_hash(self.root / place) in self.given.get(name, {}).get("blanks", [])

    def _note(self, name: str, blank: bytes, version: str) -> None:
        blanks = sorted({*self.given.get(name, {}).get("blanks", []), text_hash(blank)})
        self.given[name] = {"version": version, "digest": short_hash(blank), "blanks": blanks}
