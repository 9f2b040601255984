"""The work of start.py: install what a handout brings, and then update the course folder."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from .files import KEPT, MANIFEST, Received, StartError, mirror, read_json, write_json

FOLDER, ENVIRONMENT, SETTINGS = "pac-work", "pac-env", ".pac-work.json"  # in the home folder
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
SITE = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"
# A package that pip takes for installed may still be broken, as after a full disk.
IMPORTS = "import ipykernel, jupyterlab, matplotlib, numpy, scipy"
# Runs `main` once more, with the environment's Python and the newest starter.
AGAIN = "import sys, starter.command as c; sys.exit(c.main(sys.argv.pop(1), sys.argv.pop(1), True))"
GONE = """\
Your course folder was {folder}, which is not there now. If you moved it, run the start.py
inside it once. To begin again with blank notebooks, add: --folder "{folder}\""""
IN_USE = """\
The environment {folder} must be made again, but it is in use. Close JupyterLab and its window,
open a new terminal, and run this command there."""
NO_PACKAGES = """\
The course's packages could not be installed; pip gives the reason above. Check your internet
connection and your free disk space, and run this command again."""


def main(here: str, handout: str, is_installed: bool = False) -> int:
    """`here` holds the start.py that was run, and `handout` the files that it offers."""
    parser = argparse.ArgumentParser(epilog="Other options go to JupyterLab.", allow_abbrev=False)
    parser.add_argument("--folder", type=Path, help=f"your course folder, if not ~/{FOLDER}")
    parser.add_argument("--fresh", metavar="WEEK", help="add a blank copy of this assignment")
    parser.add_argument("--no-lab", action="store_true", help="do not open JupyterLab")
    options, for_jupyter = parser.parse_known_args()
    sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    try:
        root = (options.folder or _usual_folder(Path(here))).expanduser().resolve()
        if (root / MANIFEST).exists():
            raise StartError(f"{root} is a handout. Your course folder must be another one.")
        if not is_installed:
            received = Received(root / KEPT)
            received.take(Received(Path(handout)))
            write_json(Path.home() / SETTINGS, {"folder": str(root)})
            environment = Environment(Path.home() / ENVIRONMENT)
            environment.prepare(list(received.requirements.values()), received.folder)
            return environment.run("-c", AGAIN, here, handout, *sys.argv[1:])
        from .folder import update_from_handout
        from .jupyter import open_lab

        page = update_from_handout(root, Path(handout), options.fresh)
        if not options.no_lab:
            open_lab(root, page, for_jupyter)
        return 0
    except (StartError, OSError) as error:
        print(error)
    except KeyboardInterrupt:
        print("Stopped. Run the same command to carry on.")
    return 1


def _usual_folder(here: Path) -> Path:
    if (here / ".pac").is_dir():
        return here
    remembered = read_json(Path.home() / SETTINGS).get("folder")
    if remembered and not Path(remembered).is_dir():
        raise StartError(GONE.format(folder=remembered))
    return Path(remembered or Path.home() / FOLDER)


class Environment:
    """The student's virtual environment. It holds no work, so it can be deleted and remade."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.python = folder, folder / PYTHON
        foreign = ("PYTHONHOME", "PYTHONPATH")  # these would bring in another Python's packages
        self.variables = {name: value for name, value in os.environ.items() if name not in foreign}

    def prepare(self, requirements: list[str], handout: Path) -> None:
        """Make or mend the environment. If nothing is missing, this needs no network."""
        if not self._succeeds("-c", "import pip, sys; sys.exit(sys.version_info < (3, 11))"):
            self._make()
        installed, works = self._install(requirements), self._succeeds("-c", IMPORTS)
        if installed and not works:
            self._make()
            works = self._install(requirements) and self._succeeds("-c", IMPORTS, quiet=False)
        if not works:
            raise StartError(NO_PACKAGES)
        if not installed:
            print(NO_PACKAGES, "Until then, the newest notebooks may not run.", sep="\n")
        # Copied, since pip would go to the network for a build tool whenever they changed.
        mirror(handout, max(self.folder.glob(SITE)), ["pac_lib", "starter"])

    def run(self, *arguments: str) -> int:
        """Run the environment's Python in this terminal, and return its exit status."""
        with subprocess.Popen([self.python, "-I", *arguments], env=self.variables) as child:
            signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab gets Ctrl+C too, and asks
            signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.returncode

    def _succeeds(self, *arguments: str, quiet: bool = True) -> bool:
        command = [str(self.python), "-I", *arguments]
        try:
            return subprocess.run(command, env=self.variables, capture_output=quiet).returncode == 0
        except OSError:  # there is none yet, or the Python that it was made from is gone
            return False

    def _make(self) -> None:
        if (self.folder / "pyvenv.cfg").exists():
            print(f"The environment {self.folder} is too old or broken. Making it again ...")
        elif self.folder.exists() and any(self.folder.iterdir()):
            raise StartError(f"{self.folder} is no Python environment. Give it another name.")
        try:
            self.python.unlink(missing_ok=True)
        except PermissionError:  # Windows cannot delete it while it runs, so --clear would fail
            raise StartError(IN_USE.format(folder=self.folder)) from None
        base = getattr(sys, "_base_executable", sys.executable)  # ours may be the one just deleted
        if subprocess.call([base, "-I", "-m", "venv", "--clear", str(self.folder)]):
            raise StartError(f"Python could not make {self.folder}; it gives the reason above.")

    def _install(self, requirements: list[str]) -> bool:
        install = ("-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary")
        print("Checking the course's packages. To install new ones can take a few minutes ...")
        # Few laptops have a compiler, so an older version is better than one that must be built.
        if self._succeeds(*install, "--only-binary=:all:", *requirements):
            return True
        return self._succeeds(*install, "--quiet", *requirements, quiet=False)
