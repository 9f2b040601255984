"""Bring your course folder up to date, and open JupyterLab there. Run: python3 start.py"""

# Even Python 2.7 must be able to read this file, to say what is wrong. starter/ does the work.

import os
import sys

OLDEST = (3, 11)
TOO_OLD = """\
The course needs Python 3.11 or newer. This is Python {0}.{1}, and no newer one was found.
Install one from https://www.python.org/downloads/, open a new terminal, and run this again."""
NOT_UNZIPPED = """\
start.py needs the files that came with it. Unzip the whole handout (on Windows: right-click,
Extract All), and run the start.py in the unzipped folder."""


def main():
    # type: () -> int
    script = os.path.abspath(__file__)
    if sys.version_info < OLDEST:
        # On a Mac or an older Ubuntu, python3 stays old when a newer one is installed beside it.
        for python in ["python3." + str(minor) for minor in range(OLDEST[1], 20)]:
            try:
                os.execvp(python, [python, script] + sys.argv[1:])
            except OSError:
                continue
        print(TOO_OLD.format(*sys.version_info))
        return 1
    here = os.path.dirname(script)
    for handout in (os.path.join(here, ".pac", "handout"), here):
        if os.path.isfile(os.path.join(handout, "starter", "command.py")):
            sys.path[0] = handout  # and not the course folder, which may have a random.py
            from starter import command

            return command.main(here, handout)
    print(NOT_UNZIPPED)
    return 1


if __name__ == "__main__":
    status = main()
    if status and os.name == "nt" and sys.stdin.isatty():  # a double-click's window would close
        print("Press Enter to close.")
        sys.stdin.readline()
    sys.exit(status)
