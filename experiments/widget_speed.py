"""Time the widgets' answer to each change, in the kernel, on the seven reconstructions.

An answer includes extraction, scoring and all the markup, and saving when labelling. A made-up
page of 5,000 records shows the cost of size. Times are CPU seconds, the median of five.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import clustex
from clustex.notebook.explorer import STAGES
from clustex.notebook.settings import CLUSTERERS

RESULTS = Path(__file__).parent / "results"
Timing = tuple[str, str, float]  # widget, change, seconds


def seconds(change: Callable[[], object], reset: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(5):
        reset()
        start = time.process_time()
        change()
        times.append(time.process_time() - start)
    return statistics.median(times)


def answering(widget: Any, edit: Callable[..., object], *given: Any, **named: Any) -> Callable:
    return lambda: (edit(*given, **named), widget.refresh())


def explore_timings(example: clustex.Example) -> Iterator[Timing]:
    yield "explore", "open", seconds(partial(clustex.explore, example))
    widget = clustex.explore(example)
    bench = widget.bench
    changes: dict[str, dict[str, Any]] = {
        "default method": {"method": "structure"},
        "thesis method": {"method": "thesis"},
        "typed feature": {"regexes": {"has_number": r"\d{3}"}},
        "feature off": {"regexes": {}, "without": ("in_table",)},
        "feature set": {"features": "generic"},
        "class count": {"features": example.features, "classes": 8},
        **{name: {"clusterer": name, "classes": None} for name in CLUSTERERS},
    }
    for name, change in changes.items():
        if name not in ("agglomerative", "HDBSCAN") or example.name != "large":
            yield "explore", name, seconds(answering(widget, bench.change, **change))
    for method in ("thesis", "structure"):
        bench.change(method=method, clusterer="AutoClass", classes=None)
        for stage in STAGES:
            widget.stage.value = stage
            yield "explore", f"{stage} stage, {method}", seconds(widget.refresh)


def label_timings(example: clustex.Example, path: Path) -> Iterator[Timing]:
    yield "label", "open", seconds(partial(clustex.label, example, path))
    widget = clustex.label(example, path)
    session = widget.session
    place, field = session.step.own[len(session.rows) // 2][-1].place, session.fields[0]
    yield "label", "click", seconds(answering(widget, session.select, place))
    edits = {
        "name a column": partial(session.rename_field, field, "renamed"),
        "correct a token": partial(session.assign, field),
        "assign all alike": lambda: (session.select_alike(), session.assign(field)),
        "review": session.review_down_to_selected,
    }
    start = session.step

    def reset() -> None:
        while session.step is not start:
            session.undo()
        session.select(place)
        widget.refresh()

    for name, edit in edits.items():
        yield "label", name, seconds(answering(widget, edit), reset)


def large_example(folder: Path) -> clustex.Example:
    table = pd.DataFrame(
        [(f"CS {n}", f"Studies in topic {n * 7919 % 10007}", f"${n % 90}.50") for n in range(5000)],
        columns=["code", "title", "price"],
    )
    table.to_html(folder / "large.html", index=False)
    return clustex.Example(folder / "large.html", table)


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for example in [*clustex.load_examples(), large_example(folder)]:
            labelling = label_timings(example, folder / f"{example.name}.json")
            rows += [(example.name, *row) for row in [*explore_timings(example), *labelling]]
    table = pd.DataFrame(rows, columns=["page", "widget", "change", "seconds"]).round(4)
    table.to_csv(RESULTS / "widget_speed.csv", index=False)
    pages = table["page"].where(table["page"] == "large", "reconstructions")
    print(table.groupby([pages, "widget"])["seconds"].agg(["median", "max"]).to_string())


if __name__ == "__main__":
    main()
