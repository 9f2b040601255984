"""A week's data files and helper modules."""


def add_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_week_lists_its_files_without_the_master_and_clutter(course):
    folder = course.root / "source/week01"
    wanted = ["data/old/week01.ipynb", "data/people.csv", "helpers.py"]
    clutter = [".DS_Store", ".ipynb_checkpoints/a.py", "data/.hidden", "__pycache__/helpers.pyc"]
    add_files(folder, dict.fromkeys(wanted + clutter, ""))
    assert course.week_files("week01") == {name: folder / name for name in wanted}
