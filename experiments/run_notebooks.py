"""Run notebooks from a clean kernel and save their outputs in place.

python experiments/run_notebooks.py              every notebook under notebooks/
python experiments/run_notebooks.py features 03  those named, by path or by how the name starts
"""

import argparse
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from clustex.table.files import replacing

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def every_notebook() -> list[Path]:
    return sorted(p for p in NOTEBOOKS.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run the cells in `folder`, and keep nothing that belongs to this one run."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        config=Config(KernelManager=Config(transport_encryption="auto")),
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(env=os.environ | {"TQDM_DISABLE": "1"})
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            # Without its kernel a widget would show as "model not found", so only its text stays.
            output.get("data", {}).pop(WIDGET_VIEW, None)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    paths = []
    for name in parser.parse_args().names or [""]:
        if name.endswith(".ipynb") and Path(name).is_file():
            paths.append(Path(name))
        elif found := [path for path in every_notebook() if path.name.startswith(name)]:
            paths += found
        else:
            parser.error(f"no notebook is named {name!r}")

    failed = False
    for path in dict.fromkeys(paths):
        notebook = nbformat.read(path, as_version=4)
        try:
            execute(notebook, path.parent)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            print(f"{path.name} failed and is unchanged:\n{error}", file=sys.stderr)
            failed = True
            continue
        with replacing(path) as draft:
            nbformat.write(notebook, draft)
        print(path.name, flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
