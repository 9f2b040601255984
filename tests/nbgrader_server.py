"""Run `nbgrader` commands, each in a fork of a process that has imported the libraries.

The imports take longer than most commands. Nothing of `autograder` is loaded before the fork, so a
command still finds the course's extensions through the course's settings alone.
"""

import functools
import gc
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def nbgrader(folder, *arguments, status=0):
    """Run the command in this folder, and return all that it printed."""
    with TemporaryDirectory() as scratch:
        log, server = Path(scratch, "log"), _server()
        request = [folder, arguments, dict(os.environ), log]
        print(json.dumps(request, default=str), file=server.stdin, flush=True)
        assert int(server.stdout.readline()) == status, log.read_text("utf-8")
        return log.read_text("utf-8")


@functools.cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)


def _serve():
    import matplotlib.font_manager  # noqa: F401
    from nbgrader.apps.nbgraderapp import main

    gc.freeze()
    for line in sys.stdin:
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        folder, sys.argv[1:], environment, log = json.loads(line)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), 1)
        os.dup2(1, 2)
        sys.exit(main())


if __name__ == "__main__":
    _serve()
