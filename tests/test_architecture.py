"""Imports run one way, and a job loads only the libraries that it needs."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import clustex

PACKAGE = Path(__file__).parents[1] / "clustex"
# A layer may import those after it.
LAYERS = """cli commands notebook evaluation entities extraction thesis structure template table
    clusterers page fitted errors""".split()
PAGE = "<ul><li><b>Oak</b> 4<li><b>Elm</b> 5<li><b>Ash</b> 6</ul>"


def imported_modules(file):
    """Wherever the import stands, even in a function or for type checkers only."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("clustex."):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imported_layers(file):
    return {module.split(".")[1] for module in imported_modules(file)}


def test_no_modules_import_each_other():
    imports = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): set(
            imported_modules(file)
        )
        for file in PACKAGE.rglob("*.py")
    }
    assert "clustex.extraction.result" in imports["clustex.extraction.wrapper"]
    TopologicalSorter(imports).prepare()  # raises a CycleError that names the modules


def test_type_checkers_see_each_public_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text(encoding="utf-8"))
    declared = {
        alias.name: getattr(__import__(node.module, fromlist=[alias.name]), alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("clustex.")
        for alias in node.names
    }
    assert declared == {name: getattr(clustex, name) for name in clustex.__all__}


def test_no_layer_imports_one_above_it():
    files = [file for file in PACKAGE.rglob("*.py") if file != PACKAGE / "__init__.py"]
    upward = [
        f"{file.relative_to(PACKAGE)} imports {layer}"
        for file in files
        for layer in imported_layers(file)
        if LAYERS.index(layer)
        < LAYERS.index(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert len(files) > 50
    assert upward == []


@pytest.mark.parametrize(
    ("job", "unwanted"),
    [
        ("import clustex.cli; clustex.cli._parser()", "numpy pandas turbohtml"),
        (
            f"import clustex; clustex.extract(html={PAGE!r}).records",
            "ipywidgets matplotlib scipy sklearn",
        ),
    ],
    ids=["help", "default extraction"],
)
def test_heavy_libraries_stay_unloaded(job, unwanted):
    code = f"{job}; import sys; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert set(run.stdout.split()) & set(unwanted.split()) == set()
