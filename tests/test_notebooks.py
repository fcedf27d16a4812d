"""Every notebook runs from a clean kernel, and gives what was committed."""

import json
import re
import runpy
import sys
from copy import deepcopy
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import mistune
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from clustex.cli import main

ROOT = Path(__file__).resolve().parents[1]
RUNNER = runpy.run_path(str(ROOT / "experiments" / "run_notebooks.py"))
INDEX = ROOT / "notebooks" / "README.md"
GUIDES = [INDEX, INDEX.with_name("syllabus.md"), INDEX.parent / "assignment" / "README.md"]
NOTEBOOKS = RUNNER["every_notebook"]()
LESSONS = [path for path in NOTEBOOKS if path.parent.name == "lessons"]
MAY_VARY = {"timings", "widgets"}
MACHINE_PATH = re.compile(
    r"(?<![\w./-])(?:file://)?/(?:home|Users|root|tmp|work|opt|usr|var|mnt|private)/"
    r"|\b[A-Z]:\\\w|site-packages"
)

# A likely mistake in each exercise.
WRONG = {
    "1.1": "lambda html: [[*i.stripped_strings] for i in BeautifulSoup(html, 'html.parser')('li')]",
    "1.2": "lambda record: record[0].startswith('CPSC')",
    "2.1": "6",
    "2.2": r"r'[A-Z]{2,3} \d{1,3}'",
    "2.3": "lambda token: 'i' in token.after",
    "3.1": "0.8",
    "3.2": "lambda a, w, c: np.array([membership(row, np.ones(len(w)), c) for row in a])",
    "3.3": "lambda a, m: (m.mean(axis=0), m.T @ a / m.sum(axis=0)[:, None])",
    "3.4": "lambda answers, memberships, cycles: memberships",
    "3.5": "lambda scores: max(scores, key=scores.get)",
    "4.1": "(0, 1, 2)",
    "4.2": "lambda labels, size: {w: 1 for w in windows(labels, size) if is_valid(w)}",
    "4.3": "lambda labels: count_windows(labels, 3).most_common(1)[0][0]",
    "4.4": "lambda window, pattern: sum(a != b for a, b in zip(window, pattern)) <= 1",
    "4.5": "{'tolerance': 2}",
    "5.1": "lambda te, ce, tc: (ce / te, ce / tc, (ce / te + ce / tc) / 2)",
    "5.2": "0.6",
    "5.3": "'c'",
    "6.1": "['generic', {'is_away': lambda token: token.startswith('D')}]",
    "6.2": "[1, 1]",
    "6.3": "lambda a, b: [[abs(i - j) for j in range(len(b) + 1)] for i in range(len(a) + 1)]",
    "6.4": "lambda a, b: [at if at < len(a) else None for at in range(len(b))]",
    "7.1": "lambda title: title.lower().split()[1]",
    "7.2": "[0.6, 1]",
    "7.3": """lambda titles, limit: (
        lambda counts: {
            (a, b)
            for b in range(len(titles))
            for a in range(b)
            if any(counts[word] <= limit for word in titles[a] & titles[b])
        }
    )(__import__("collections").Counter(word for title in titles for word in title))""",
    "8.1": "'<b>'",
    "8.2": "['</H2>', '</TABLE>']",
    "8.3": "10",
    "9.1": "lambda tags: ['O' if tag == 'other' else f'I-{tag}' for tag in tags]",
    "9.2": "['title', 'venue']",
    "9.3": "lambda words, at: '“' in words[:at] and '”' in words[at:]",
    "10.1": "lambda sites, count: [place % count for place in range(len(sites))]",
    "10.2": "20 * 0.05",
    "10.3": "'a'",
    "11.1": "5",
    "11.2": "lambda value, text: value in text",
    "11.3": "lambda values, text: all(value in text for value in values)",
}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def tags(cell):
    return set(cell.metadata.get("tags", []))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def shown(cell):
    """What a reader sees below a cell. Pixels and warnings differ between machines."""
    seen = []
    for output in cell.outputs:
        data = output.get("data", {})
        if output.get("name") == "stdout":
            seen += output.text.splitlines()
        elif any(kind.startswith("image/") for kind in data):
            seen.append("<picture>")
        elif "text/html" in data:
            seen += BeautifulSoup(data["text/html"], "html.parser").stripped_strings
        else:
            seen += data.get("text/markdown", data.get("text/plain", "")).splitlines()
    return seen


def faults(notebook):
    """What a committed notebook must not hold."""
    cells = code_cells(notebook)
    if [cell.execution_count for cell in cells] != list(range(1, len(cells) + 1)):
        yield "not run once from top to bottom"
    if not any(cell.outputs for cell in cells):
        yield "no outputs"
    if "widgets" in notebook.metadata or any("execution" in cell.metadata for cell in cells):
        yield "widget state or timestamps"
    texts = [cell.source for cell in notebook.cells]
    for output in (output for cell in cells for output in cell.outputs):
        if output.output_type == "error":
            yield f"an error: {output.ename}"
        if RUNNER["WIDGET_VIEW"] in output.get("data", {}):
            yield "a widget that cannot be shown"
        texts.append(output.get("text", ""))
        texts += [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
    for text in texts:
        if found := MACHINE_PATH.search(text):
            yield f"a machine's path: {text[found.start() :][:60]}"


def links(markdown):
    """The files that the text's relative links and pictures point to."""
    page = BeautifulSoup(mistune.html(markdown), "html.parser")
    targets = [urlsplit(tag.get("href") or tag["src"]) for tag in page.select("[href], [src]")]
    return [unquote(target.path) for target in targets if target.path and not target.scheme]


def exercises(notebook):
    """Each exercise's number, its cell, and the cell after it."""
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "exercise" in tags(cell):
            yield re.search(r'check\("([\d.]+)"', cell.source)[1], cell, following


@pytest.fixture(scope="module")
def rerun(tmp_path_factory):
    """Runs a notebook once, as the command copies it, with answers tried after each exercise."""
    copy = tmp_path_factory.mktemp("notebooks") / "project"
    assert main(["notebooks", str(copy)]) == 0

    @cache
    def run(path):
        notebook = read(path)
        fresh, answers = code_cells(notebook), {}
        for number, cell, solution in list(exercises(notebook)):
            answers[number] = {
                "blank": cell,
                "wrong": new_code_cell(f"check({number!r}, {WRONG[number]})"),
                "solved": new_code_cell(
                    re.search(r"```python\n(.*?)```", solution.source, re.S)[1]
                ),
            }
            place = notebook.cells.index(cell) + 1
            notebook.cells[place:place] = [answers[number]["wrong"], answers[number]["solved"]]
        RUNNER["execute"](notebook, copy / path.parent.relative_to(ROOT))
        return fresh, answers

    return run


@each(NOTEBOOKS)
def test_committed_outputs_are_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert list(faults(notebook)) == []


@each([*NOTEBOOKS, *GUIDES])
def test_links_lead_to_files_of_the_project(path):
    if path in GUIDES:
        texts = [path.read_text("utf-8")]
    else:
        texts = [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]
    targets = {link: (path.parent / link).resolve() for text in texts for link in links(text)}
    assert [link for link, to in targets.items() if not (to.exists() and ROOT in to.parents)] == []


def test_the_index_lists_every_notebook():
    listed = {INDEX.parent / link for link in links(INDEX.read_text("utf-8"))}
    assert len(LESSONS) == 11
    assert set(NOTEBOOKS) - listed == set()


def test_the_syllabus_has_every_lesson_in_order():
    listed = [INDEX.parent / link for link in links(GUIDES[1].read_text("utf-8"))]
    assert [path for path in listed if path.suffix == ".ipynb"] == LESSONS


def test_without_the_extra_the_language_model_gives_stored_replies_and_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    module = runpy.run_path(str(LESSONS[0].with_name("language_model.py")))
    model = module["LanguageModel"](live=True)
    stored = json.loads(module["STORED"].read_text("utf-8").splitlines()[0])
    assert re.search("not installed.*stored replies", repr(model))
    assert model.reply(*stored["turns"]).text == stored["reply"]["text"]
    with pytest.raises(LookupError, match="no reply to this is stored"):
        model.reply("Something new")


@each(NOTEBOOKS)
def test_running_again_gives_the_committed_outputs(path, rerun):
    fresh, _ = rerun(path)
    for old, new in zip(code_cells(read(path)), fresh, strict=True):
        if not tags(old) & MAY_VARY:
            assert shown(new) == shown(old), (
                f"cell [{old.execution_count}] changed. If that is meant, check the prose and run "
                f"python experiments/run_notebooks.py {path.stem}"
            )


@each(LESSONS)
def test_a_lesson_has_goals_pictures_and_folded_solutions(path):
    notebook = read(path)
    assert "**Goals.**" in notebook.cells[0].source
    assert any("<picture>" in shown(cell) for cell in code_cells(notebook))
    solutions = [solution.source for _, _, solution in exercises(notebook)]
    assert len(solutions) == sum("### Exercise" in cell.source for cell in notebook.cells) > 1
    assert all(text.startswith("<details>") and text.endswith("</details>") for text in solutions)


@each(LESSONS)
def test_checks_tell_solutions_from_mistakes_and_blanks(path, rerun):
    _, answers = rerun(path)
    assert answers
    for number, cells in answers.items():
        assert shown(cells["blank"]) == [f"Exercise {number}: no answer yet."]
        (verdict,) = shown(cells["solved"])
        assert verdict.startswith(f"Exercise {number}: right.")
        (verdict,) = shown(cells["wrong"])
        assert verdict.startswith(f"Exercise {number}: not yet: ")
        assert "raised" not in verdict


def test_the_runner_stops_at_an_error(tmp_path):
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        RUNNER["execute"](new_notebook(cells=[new_code_cell("1 / 0")]), tmp_path)


def test_the_runner_keeps_no_timestamps_or_widgets(tmp_path):
    cell = new_code_cell("import ipywidgets\nipywidgets.Button()")
    notebook = new_notebook(cells=[cell], metadata={"widgets": {}})
    RUNNER["execute"](notebook, tmp_path)
    assert list(faults(notebook)) == []
    assert [list(output.data) for output in cell.outputs] == [["text/plain"]]


@pytest.mark.parametrize(
    ("output", "fault"),
    [
        (new_output("stream", text="saved /home/ann/a.csv"), "a machine's path"),
        (new_output("display_data", {"text/html": r"<td>C:\Users\ann</td>"}), "a machine's path"),
        (new_output("display_data", {RUNNER["WIDGET_VIEW"]: {}}), "a widget that cannot be shown"),
        (new_output("error", ename="KeyError", evalue="", traceback=[]), "an error"),
    ],
)
def test_faults_are_noticed(output, fault):
    printed = new_output("stream", text="https://example.org/home/a and data/tmp/b")
    clean = new_notebook(cells=[new_code_cell("f()", execution_count=1, outputs=[printed])])
    spoilt = deepcopy(clean)
    spoilt.cells[0].outputs.append(output)
    assert list(faults(clean)) == []
    assert [found.partition(":")[0] for found in faults(spoilt)] == [fault]


def test_links_are_found_in_markdown_and_html():
    text = "[a](a%20b.md#top) ![b](b.png) <img src='c.png'> [d](https://x.org/d) [e](#e) `f[0](g)`"
    assert links(text) == ["a b.md", "b.png", "c.png"]
