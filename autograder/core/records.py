"""Read and write the files in records/: JSON, with a format version."""

import json
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter, ValidationError

from autograder.core.course import Course, CourseError, write_atomically

FORMAT = 1
DAMAGED = "{}/records/{}.json is damaged, or from a newer pac ({}). Restore it from a backup."
_adapter: Any = cache(TypeAdapter)


class Record:
    """Base of a dataclass that is stored as records/FOLDER/NAME.json."""

    FOLDER: ClassVar[str]

    @classmethod
    def load(cls, course: Course, *name: str) -> Self:
        """The stored record, or one with every default."""
        record = read_record(course, path := "/".join([cls.FOLDER, *name]))
        try:
            return _adapter(cls).validate_python(record, strict=False, extra="forbid")
        except ValidationError as error:
            cause = "{loc}: {msg}".format_map(error.errors()[0])
            raise CourseError(DAMAGED.format(course.root, path, cause)) from error

    @classmethod
    def exists(cls, course: Course, *name: str) -> bool:
        return bool(read_record(course, "/".join([cls.FOLDER, *name])))

    def save(self, course: Course, *name: str) -> None:
        record = _adapter(type(self)).dump_python(self, mode="json")
        write_record(course, "/".join([self.FOLDER, *name]), record)


def read_record(course: Course, name: str) -> dict[str, Any]:
    """records/NAME.json, or nothing if it has not been written yet."""
    path = f"{course.root}/records/{name}.json"  # a Path would cost more than the reading
    try:
        with open(path, "rb") as file:
            record = json.loads(file.read())
        version = record.pop("format")
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(DAMAGED.format(course.root, name, error)) from error
    if version != FORMAT:
        raise CourseError(f"{path} has format {version}, which needs a newer version of pac.")
    return record


def write_record(course: Course, name: str, record: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **record})
    write_atomically(course.root / f"records/{name}.json", text.encode())


def record_names(course: Course, folder: str) -> list[str]:
    """The records in records/FOLDER/, without their suffix."""
    return sorted(path.stem for path in course.root.glob(f"records/{folder}/[!.]*.json"))
