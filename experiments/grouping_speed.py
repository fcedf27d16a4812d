"""Time grouping on generated shop pages, beside TF-IDF with agglomerative clustering.

    python experiments/grouping_speed.py

Each run has a process of its own, so that its peak memory is its own. Imports are not timed,
but for the command line, which also starts Python, reads a CSV file and writes one.
"""

import random
import resource
import string
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from grouping import tfidf_agglomerative

import clustex

RUNS = [
    ("default", 100),
    ("default", 1_000),
    ("default", 10_000),
    ("default", 100_000),
    ("command", 1_000),
    ("command", 10_000),
    ("tfidf", 10_000),
    ("allright", 10_000),
]
STYLES = [
    "{brand} {line} {model}{edition} {size}GB {colour} {kind} | {shop}",
    "{shop}: {brand} {model}{edition} {kind} - {screen} inch, {size} GB, {colour}",
    "Buy {brand} {line} {model}{edition} ({colour}) {remark} at {shop}",
    "{brand} {line} {spaced}{edition} {screen}in {kind} {remark} {stock}",
]


def generate(size: int, seed: int = 0) -> pd.DataFrame:
    """About four pages a product, from 40 shops. The vocabulary grows with the size."""
    rng = random.Random(seed)

    def word() -> str:
        syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
        return "".join(syllables).title()

    lines = [(brand, word()) for brand in (word() for _ in range(5 + size // 200)) for _ in "abc"]
    shops = [word() for _ in range(40)]
    products = []
    while len(products) < size // 4:
        brand, line = rng.choice(lines)
        letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 2)))
        number = rng.randrange(10, 10 ** rng.randint(2, 4))
        for edition in rng.choice([[""], [""], ["", " Pro"], ["", " Mark II"]]):
            products.append(
                {
                    "brand": brand,
                    "line": line,
                    "model": f"{letters}{number}",
                    "spaced": f"{letters}-{number}",
                    "edition": edition,
                    "size": 2 ** rng.randint(4, 9),
                    "screen": rng.randint(40, 170) / 10,
                    "kind": rng.choice(["Tablet", "Digital Camera", "Smartphone", "Notebook"]),
                    "ean": str(rng.randrange(10**12, 10**13)),
                }
            )
    rows = []
    for _ in range(size):
        entity, shop = rng.randrange(len(products)), rng.randrange(len(shops))
        fields = products[entity] | {
            "shop": shops[shop],
            "colour": rng.choice(["Black", "Silver", "Teal", "Graphite", "Rose Gold"]),
            "remark": rng.choice(["", "with case", "free delivery", "open box", "2 year warranty"]),
            "stock": rng.randrange(10**5, 10**6),
        }
        table = {name: str(fields[name]) for name in ("brand", "model", "colour", "ean")}
        table |= {"memory": f"{fields['size']} GB", "price": f"{rng.uniform(50, 900):.2f}"}
        title = STYLES[shop % len(STYLES)].format(**fields)
        rows.append((title, shops[shop], table, entity))
    return pd.DataFrame(rows, columns=["title", "site", "attributes", "entity"])


def command(pages: pd.DataFrame) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        flat = pd.DataFrame(list(pages["attributes"])).assign(**pages[["title", "site"]])
        flat.to_csv(f"{folder}/in.csv", index=False)
        arguments = ["group", f"{folder}/in.csv", "-o", f"{folder}/out.csv"]
        subprocess.run([Path(sys.executable).with_name("clustex"), *arguments], check=True)
        return list(pd.read_csv(f"{folder}/out.csv")["group"])


def measure(method: str, size: int) -> dict:
    methods = {
        "default": lambda pages: clustex.group(pages).labels,
        "allright": lambda pages: clustex.group(pages, method="allright").labels,
        "tfidf": tfidf_agglomerative,
        "command": command,
    }
    methods[method](generate(20).drop(columns="entity"))
    labelled = generate(size)
    pages = labelled.drop(columns="entity")
    whose = resource.RUSAGE_CHILDREN if method == "command" else resource.RUSAGE_SELF
    seconds = []
    for _ in range(1 if method != "default" or size > 10_000 else 3):
        start = sum(resource.getrusage(whose)[:2])
        labels = methods[method](pages)
        seconds.append(sum(resource.getrusage(whose)[:2]) - start)
    return {
        "method": method,
        "pages": size,
        "cpu_seconds": round(min(seconds), 3),
        "peak_mb": resource.getrusage(whose).ru_maxrss // 1024,
        "strict_f": round(clustex.score_groups(labelled["entity"], labels)["f1"]["strict"], 3),
    }


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table = pd.DataFrame(pool.map(measure, *zip(*RUNS, strict=True)))
    table.to_csv(Path(__file__).parent / "results" / "grouping_speed.csv", index=False)
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
