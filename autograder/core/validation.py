"""Read a TOML file that staff type. A mistake in it gets a message with the key and the cause."""

import difflib
import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from autograder.core.course import Course, CourseError, read_text

Model = TypeVar("Model", bound=BaseModel)


class Table(BaseModel):
    """A TOML table whose keys are this class's fields. Text in quotes is never a number."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            raise ValueError(f"expected a [table] with keys of its own, got {table}")
        for key in table:
            if key not in cls.model_fields:
                raise ValueError(no_such_key(key, list(cls.model_fields)))
        return table


def no_such_key(key: str, known: list[str]) -> str:
    """The message for a mistyped key, with the nearest known one."""
    if nearest := difflib.get_close_matches(key, known, n=1):
        return f"there is no key {key!r} here; try {nearest[0]}"
    return (
        f"there is no key {key!r} here, only {', '.join(known)}. "
        "A key belongs to the last [table] above it"
    )


def read_toml(course: Course, name: str, prepare: Callable[[str], str] = str) -> dict[str, Any]:
    """The contents of the course's file `name`, or nothing if there is no such file.

    `prepare` may rewrite the text before it is parsed.
    """
    text = read_text(course.root / name) if (course.root / name).exists() else ""
    try:
        return tomllib.loads(prepare(text))
    except tomllib.TOMLDecodeError as error:
        # The parser gives a position; the line there shows the key.
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().split("\n")[-1]
        line = line.replace("\N{NO-BREAK SPACE}", "<no-break space: retype it>")
        raise CourseError(
            f"{name}: {line.strip()}\n{error}. Give each key once, and write text as "
            '"text", a day as 2027-03-05, a time as "17:00" and both as "2027-03-05 17:00".'
        ) from error


def validate(model: type[Model], contents: Any, name: str) -> Model:
    """The contents of the file `name` as a `model`."""
    try:
        return model.model_validate(contents)
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in first["loc"])[1:]
        if first["type"] == "missing":
            cause = "it is missing"
        elif first["type"] == "value_error":
            cause = str(first["ctx"]["error"])
        else:
            cause = f"{first['msg'].replace('Input', 'it')}, and is {first['input']!r}"
        raise CourseError(": ".join(filter(None, [name, key, cause])) + ".") from error
