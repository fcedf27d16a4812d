"""`clustex notebooks` copies the course, and a checkout finds its bundled pages."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from clustex.cli import main

ROOT = Path(__file__).parents[1]
LESSON = Path("notebooks/lessons/01-what-extraction-is.ipynb")


def copy(folder, *options):
    return main(["notebooks", str(folder), *options])


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def test_the_copy_has_every_notebook_as_it_is(tmp_path, capsys):
    assert copy(tmp_path / "my course" / "2027") == 0
    originals = list(ROOT.glob("notebooks/**/[!.]*/*.ipynb")) + list(ROOT.glob("notebooks/*.ipynb"))
    assert len(originals) > 10
    for path in originals:
        assert (tmp_path / "my course/2027" / path.relative_to(ROOT)).read_bytes() == (
            path.read_bytes()
        )
    assert f"jupyter lab '{tmp_path}/my course/2027'" in capsys.readouterr().out
    assert list(tmp_path.rglob(".*")) == list(tmp_path.rglob("*.pyc")) == []


@pytest.mark.parametrize("options", [[], ["--student"]])
def test_a_second_run_touches_nothing(tmp_path, capsys, options):
    copy(tmp_path, *options)
    before, _ = snapshot(tmp_path), capsys.readouterr()
    assert copy(tmp_path, *options) == 0
    assert snapshot(tmp_path) == before
    printed = capsys.readouterr()
    assert printed.out.startswith(f"Copied 0 of {len(before)} files")
    assert printed.err == ""


@pytest.mark.parametrize("options", [[], ["--student"]])
def test_a_changed_file_is_kept_and_a_missing_one_restored(tmp_path, capsys, options):
    copy(tmp_path, *options)
    (tmp_path / LESSON).write_text("my work")
    (tmp_path / "notebooks/lessons/support.py").unlink()
    capsys.readouterr()
    assert copy(tmp_path, *options) == 0
    assert (tmp_path / LESSON).read_text() == "my work"
    assert (tmp_path / "notebooks/lessons/support.py").exists()
    printed = capsys.readouterr()
    assert printed.out.startswith("Copied 1 of")
    assert printed.err.count("clustex: kept") == 1
    assert str(tmp_path / LESSON) in printed.err


def test_a_link_or_folder_in_a_files_place_is_kept(tmp_path, capsys):
    (tmp_path / LESSON).mkdir(parents=True)
    (tmp_path / "notebooks/README.md").symlink_to(tmp_path / "nowhere")
    assert copy(tmp_path) == 0
    assert capsys.readouterr().err.count("clustex: kept") == 2
    assert not (tmp_path / "nowhere").exists()


def test_student_copies_lack_only_solutions_and_outputs(tmp_path):
    assert copy(tmp_path, "--student") == 0
    dropped = 0
    for path in tmp_path.rglob("*.ipynb"):
        theirs, ours = (nbformat.read(p, 4) for p in (path, ROOT / path.relative_to(tmp_path)))
        nbformat.validate(theirs)
        unsolved = [cell for cell in ours.cells if "<summary>Solution" not in cell.source]
        assert [cell.source for cell in theirs.cells] == [cell.source for cell in unsolved]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in theirs.cells)
        dropped += len(ours.cells) - len(unsolved)
    assert dropped > 15


def test_student_copies_are_not_mixed_with_solutions(tmp_path, capsys):
    copy(tmp_path)
    (tmp_path / LESSON).unlink()
    before = snapshot(tmp_path)
    assert copy(tmp_path, "--student") == 1
    assert "has solutions" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/below", ""])
def test_what_is_no_folder_is_refused(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    assert copy(name) == 1
    assert "folder" in (error := capsys.readouterr().err) or "directory" in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_checkout_finds_its_pages_without_an_editable_install():
    # Without `site`, the libraries are there but the editable install's import hook is not.
    code = f"""
import sys
sys.path += {[path for path in sys.path if path.endswith("-packages")]}
from importlib.resources import files
import clustex
print(files("clustex.data"), len(clustex.load_example("duke").labels.records))
"""
    run = subprocess.run([sys.executable, "-Sc", code], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == f"{ROOT.resolve() / 'data'} 93\n", run.stderr
