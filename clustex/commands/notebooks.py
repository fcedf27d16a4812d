"""clustex notebooks: copy the course and the research notebooks out of the package."""

import argparse
import json
import os
import shlex
import warnings
from pathlib import Path
from typing import Any

from clustex.errors import ClusTexError

# The notebooks link to the manual and read stored scores, so the copy is laid out as a checkout
# is. pyproject.toml puts the same files into the wheel.
_ENDINGS = {
    "notebooks": (".ipynb", ".md", ".py", ".jsonl"),
    "docs": (".md", ".png"),
    "experiments": (".py", ".csv", ".gz", ".md", ".txt"),
}


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "notebooks",
        help="copy the lessons and research notebooks to a folder",
        description="Copy the lessons and research notebooks, with the manual and the stored "
        "scores that they use. A file that is already there is never overwritten.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="where to put them; made if need be")
    parser.add_argument("--student", action="store_true", help="leave out solutions and outputs")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from clustex.table.files import replacing

    folder = Path(options.folder).expanduser()
    if not options.folder or (folder.exists() and not folder.is_dir()):
        raise ClusTexError(f"{options.folder!r} is not a folder")
    copies = {folder / name: content for name, content in _contents(options.student).items()}
    present = [path for path in copies if os.path.lexists(path)]
    changed = [p for p in present if not p.is_file() or p.read_bytes() != copies[p]]
    if options.student and (solved := next(filter(_has_solutions, changed), None)):
        raise ClusTexError(f"{solved} has solutions; give the student copies a folder of their own")
    for path in sorted(copies.keys() - present):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(copies[path])
    for path in changed:
        warnings.warn(f"kept {path}, which differs; move it away for a fresh copy", stacklevel=1)
    rest = "; the rest were there already" if present else ""
    print(f"Copied {len(copies) - len(present)} of {len(copies)} files{rest}.")
    print(f"Run `jupyter lab {shlex.quote(str(folder))}`, and start in notebooks/lessons.")


def _contents(student: bool) -> dict[Path, bytes]:
    from importlib.resources import files

    top = Path(str(files("clustex.data"))).parent  # of the checkout, or the installed package
    contents = {}
    for folder, endings in _ENDINGS.items():
        for path in sorted((top / folder).rglob("*")):
            name = path.relative_to(top)
            if path.suffix in endings and not any(part.startswith(".") for part in name.parts):
                strip = student and path.suffix == ".ipynb"
                contents[name] = _for_students(path) if strip else path.read_bytes()
    return contents


def _for_students(path: Path) -> bytes:
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [cell for cell in notebook["cells"] if not _is_solution(cell)]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def _is_solution(cell: dict[str, Any]) -> bool:
    return "solution" in cell["metadata"].get("tags", ())


def _has_solutions(path: Path) -> bool:
    # Not parsed, since a student's file may be damaged. In a cell's text the quotes are escaped.
    return path.suffix == ".ipynb" and path.is_file() and b'"solution"' in path.read_bytes()
