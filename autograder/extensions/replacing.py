"""Replace a method of nbgrader's, where nbgrader has no setting that names another class.

A replacement acts only in a course that has called `configure`, or has our nbgrader_config.json.
Any other course on the same server keeps nbgrader's own method.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.core.course import Course, is_guarded

CONFIGURED: set[Path] = set()
Method = Callable[..., Any]


def replaces(owner: type, *names: str) -> Callable[[Method], Method]:
    """Put the decorated function in the place of these methods of `owner`.

    It gets nbgrader's object, the course, nbgrader's own method and then the method's arguments.
    """

    def dispatch(self: Any, ours: Method, original: Method, *given: Any, **options: Any) -> Any:
        theirs, root = functools.partial(original, self), Path(self.coursedir.root).resolve()
        if root in CONFIGURED or is_guarded(root):
            return ours(self, Course(root), theirs, *given, **options)
        return theirs(*given, **options)

    def install(ours: Method) -> Method:
        for name in names:
            setattr(owner, name, functools.partialmethod(dispatch, ours, getattr(owner, name)))
        return ours

    return install
