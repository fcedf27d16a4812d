"""Time wrappers against a BeautifulSoup scraper, on two cores, streaming, and from a cold start.

The pages are generated shop listings. Needs two idle cores, and Linux or macOS.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from detail_sites import name, price, prose

RESULTS = Path(__file__).parent / "results"
COMMAND = [sys.executable, "-c", "import sys, clustex.cli; sys.exit(clustex.cli.main())"]
Row = tuple[str, str, float, str]


def listing(records: int, seed: int) -> str:
    rng = random.Random(seed)
    menu = "".join(f'<li><a href="/c/{n}">Category {n}</a></li>' for n in range(30))
    cards = "".join(
        f'<div class="card"><h3><a href="/p/{seed}-{n}">{name(rng)}</a></h3>'
        f'<p class="summary">{prose(rng)}</p><span class="price">{price(rng)}</span>'
        + f'<span class="rating">{rng.randint(10, 50) / 10}</span>' * (n % 4 > 0)
        + "<button>Buy</button></div>\n"
        for n in range(records)
    )
    return f"<html><body><nav><ul>{menu}</ul></nav><main>{cards}</main></body></html>"


def scrape(raw: bytes, parser: str) -> list[list[str | None]]:
    """The scraper that one would write for these pages."""
    from bs4 import BeautifulSoup

    rows = []
    for card in BeautifulSoup(raw, parser).find_all("div", class_="card"):
        link, rating = card.find("a"), card.find("span", class_="rating")
        summary, cost = card.find("p", class_="summary"), card.find("span", class_="price")
        rows.append([link.text, link["href"], summary.text, cost.text, rating and rating.text])
    return rows


def best_of(times: int, job: Callable[[], object], clock: Callable[[], float]) -> float:
    seconds = []
    for _ in range(times):
        start = clock()
        job()
        seconds.append(clock() - start)
    return min(seconds)


def run(*command: object) -> float:
    """Run a command and give its peak memory in MB."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def command_line(folder: Path, count: int) -> Iterator[Row]:
    pages, wrapper = folder / "pages", folder / "site.json"
    (pages / "few").mkdir(parents=True)
    for n in range(count):
        (pages / ("few" if n < count // 10 else "") / f"{n}.html").write_text(listing(20, n))
    first = pages / "few" / "0.html"
    run(*COMMAND, "extract", first, "--save-wrapper", wrapper)
    for label, command in [
        ("import pandas", [sys.executable, "-c", "import pandas"]),
        ("clustex extract", [*COMMAND, "extract", first]),
        ("clustex extract --typed", [*COMMAND, "extract", first, "--typed"]),
    ]:
        yield "cold start", label, best_of(5, partial(run, *command), time.perf_counter), "s"
    for size, source, jobs in [
        (count // 10, pages / "few", 1),
        (count, pages, 1),
        (count, pages, 2),
    ]:
        job = partial(run, *COMMAND, "apply", wrapper, source, "-o", folder / "out.csv", "-j", jobs)
        case = f"{size} pages, -j {jobs}"
        yield "clustex apply", case, job(), "MB"
        yield "clustex apply", case, best_of(2, job, time.perf_counter), "s"


def against_scraper() -> Iterator[Row]:
    import pandas as pd

    import clustex

    wrapper = clustex.extract(html=listing(20, 0)).wrapper
    for records in (20, 200, 5000):
        raw = listing(records, 1).encode()
        jobs = {"wrapper": lambda raw=raw: wrapper.apply(raw).records}
        for parser in ["html.parser"] + ["lxml"] * bool(find_spec("lxml")):
            jobs[f"BeautifulSoup, {parser}"] = lambda r=raw, p=parser: pd.DataFrame(scrape(r, p))
        tables = [job().fillna("").to_numpy().tolist() for job in jobs.values()]
        if any(table != tables[0] for table in tables):
            raise SystemExit("the wrapper and the scraper disagree")
        for label, job in jobs.items():
            seconds = best_of(max(3, 1000 // records), job, time.process_time)
            yield f"one page of {records} records", label, seconds * 1000, "ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        # First, while this process is small: a child's peak memory starts from its parent's.
        rows = list(command_line(Path(folder), parser.parse_args().pages))
    rows += against_scraper()
    import pandas as pd

    table = pd.DataFrame(rows, columns=["job", "case", "value", "unit"]).round(2)
    table.to_csv(RESULTS / "many_pages.csv", index=False)
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
