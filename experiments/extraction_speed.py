"""Time one page's journey: both methods, evaluation and export, by API and command line.

FOLDER holds real pages as NAME.html. The peers are timed if they are installed. Times are CPU
seconds, the best of a few runs, without imports; those of commands are by the clock, with them.
"""

import argparse
import contextlib
import gc
import io
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from many_pages import COMMAND, best_of, run
from synthetic_pages import LAYOUTS

RESULTS = Path(__file__).parent / "results"
Row = tuple[str, str, str, float, str]  # job, input, tool, value, unit


def cpu(job: Callable[[], object], times: int = 3) -> float:
    def with_its_garbage() -> None:
        job()
        gc.collect()

    gc.collect()
    gc.freeze()  # so that only the job's own objects are looked at
    return best_of(times, with_its_garbage, time.process_time)


def records(page: object = None, **options: object) -> object:
    import clustex

    with contextlib.suppress(clustex.NoListingError):
        return clustex.extract(page, **options).records
    return None


def read_html(html: str) -> object:
    import pandas as pd

    with contextlib.suppress(ValueError, IndexError):  # no table, or one that it cannot read
        return pd.read_html(io.StringIO(html), flavor="lxml")
    return None


def commands(folder: Path) -> Iterator[Row]:
    """These come first, while this process is small: a child's peak memory starts from it."""
    jobs = {"import pandas": [sys.executable, "-c", "import pandas"], "--help": [*COMMAND, "-h"]}
    jobs["reproduce"] = [*COMMAND, "reproduce"]
    for name, command in jobs.items():
        yield "command", "", name, best_of(3, partial(run, *command), time.perf_counter), "s"
    for layout, size, method in [
        ("table", 100, "structure"),
        ("table", 100, "thesis"),
        ("table", 10_000, "thesis"),
        *((layout, 100_000, "structure") for layout in LAYOUTS),
    ]:
        (page := folder / "page.html").write_text(LAYOUTS[layout](size, 2))
        start = time.perf_counter()
        peak = run(*COMMAND, "extract", page, "--method", method)
        yield "command", f"{layout}, {size}", method, time.perf_counter() - start, "s"
        yield "command", f"{layout}, {size}", method, peak, "MB"


def real_pages(folder: Path) -> Iterator[Row]:
    import clustex

    files = sorted(folder.glob("*.html"))
    texts = {file: clustex.parse(file).html for file in files}
    # The peers are handed text; clustex also reads and decodes the files.
    tools = {"structure": records}
    if find_spec("lxml"):
        tools["pandas.read_html"] = lambda file: read_html(texts[file])
    if find_spec("sandpaper_py"):
        from sandpaper_py.extractors import HeuristicExtractor

        tools["sandpaper-py"] = lambda f: HeuristicExtractor(threshold=3).extract(texts[f])
    for tool, read in tools.items():
        seconds = cpu(lambda read=read: [read(file) for file in files], 2)
        yield "extract", f"{len(files)} real pages", tool, seconds, "s"


def generated_pages() -> Iterator[Row]:
    for layout, make in LAYOUTS.items():
        for size in (100, 1000, 10_000, 100_000):
            html = make(size, 1)
            tools = {"structure": partial(records, html=html)}
            if layout == "table":
                tools["thesis"] = partial(records, html=html, method="thesis")
            if "table" in layout and find_spec("lxml"):
                tools["pandas.read_html"] = partial(read_html, html)
            for tool, job in tools.items():
                yield (
                    "extract",
                    f"{layout}, {size}",
                    tool,
                    cpu(job, 3 if size < 100_000 else 1),
                    "s",
                )


def after_extraction(folder: Path) -> Iterator[Row]:
    import clustex

    for size in (1000, 10_000):
        result = clustex.extract(html=LAYOUTS["table"](size, 3))
        unread = partial(clustex.Extraction, result.page, result.listing)
        table, name = result.records, f"table, {size}"
        labels = clustex.Labels.load(table.drop(columns="item_url"))
        jobs = {
            ("evaluate", "clustex"): lambda r=result, own=labels: repr(clustex.evaluate(r, own)),
            ("typed", "clustex"): result.typed,
            ("export csv", "pandas"): partial(table.to_csv, folder / "out.csv"),
            ("export xlsx", "pandas"): partial(table.to_excel, folder / "out.xlsx"),
            ("export parquet", "pandas"): partial(table.to_parquet, folder / "out.parquet"),
            ("export json", "pandas"): partial(
                table.to_json, folder / "out.json", orient="records"
            ),
            ("export xml", "pandas"): partial(table.to_xml, folder / "out.xml", parser="etree"),
        }
        for ending in ("csv", "json", "xml", "xlsx", "parquet"):
            path = folder / f"out.{ending}"
            jobs[f"export {ending}", "clustex"] = partial(result.export, path)
            # Like pandas, the first starts from a DataFrame. This one has still to fill its cells.
            jobs[f"export {ending}", "clustex, unread"] = lambda new=unread, p=path: new().export(p)
        for (job, tool), call in sorted(jobs.items()):
            yield job, name, tool, cpu(call), "s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        rows = list(commands(Path(scratch)))
        rows += real_pages(folder) if folder else []
        rows += [*generated_pages(), *after_extraction(Path(scratch))]
    import pandas as pd

    table = pd.DataFrame(rows, columns=["job", "input", "tool", "value", "unit"]).round(4)
    table.to_csv(RESULTS / "extraction_speed.csv", index=False)
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
