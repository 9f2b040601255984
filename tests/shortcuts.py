"""Do once, in each process of the suite, what hundreds of tests would repeat to the same effect."""

import functools
import shutil

import nbgrader.api
import pytest
import sqlalchemy

from autograder import building, confinement
from autograder.core.course import Course

DIALECT, COMPILED = sqlalchemy.create_engine("sqlite://").connect().dialect, {}
TRIED, VERIFIED = {}, []


def quicken_gradebooks():
    """nbgrader compiles its SQL anew for each opening, and starts `alembic` for each new file."""
    nbgrader.api.get_alembic_version = functools.cache(nbgrader.api.get_alembic_version)
    nbgrader.api.create_engine = _engine
    tables, create_all = nbgrader.api.Base.metadata.tables, nbgrader.api.Base.metadata.create_all

    def create_missing(bind):  # in one query, and not two for each table
        if tables.keys() - set(sqlalchemy.inspect(bind).get_table_names()):
            create_all(bind)

    nbgrader.api.Base.metadata.create_all = create_missing


def _engine(url, **options):
    engine = sqlalchemy.create_engine(
        url, execution_options={"compiled_cache": COMPILED}, **options
    )
    if engine.name == "sqlite":
        engine.dialect = DIALECT  # which is part of the cache's key
        sqlalchemy.event.listen(engine, "connect", lambda db, _: db.execute("pragma synchronous=0"))
    return engine


def remember_trials(monkeypatch):
    """A sandbox is tried in one course only, and an assignment that passed is not run again."""
    first_to_pass, grading_faults = confinement._first_to_pass, building.grading_faults

    def tried_once(names, *folders):
        if names not in TRIED:
            TRIED[names] = first_to_pass(names, *folders)
        return TRIED[names]

    def verified_once(master):
        state = building._state(master), master.release
        if state in VERIFIED or not (faults := grading_faults(master)):
            VERIFIED.append(state)
            return []
        return faults

    monkeypatch.setattr(confinement, "_first_to_pass", tried_once)
    monkeypatch.setattr(building, "grading_faults", verified_once)


def prepared_once(prepare):
    """Make a fixture of `prepare(small)`. Later tests get a copy of what it made for the first."""
    kept = []

    @pytest.fixture(name=prepare.__name__)
    def fixture(small, tmp_path_factory):
        if kept:
            shutil.rmtree(small.root)
            shutil.copytree(kept[0], small.root)
        else:
            prepare(small)
            kept.append(shutil.copytree(small.root, tmp_path_factory.mktemp("kept") / "course"))
        return Course(small.root)

    return fixture
