"""Score your features on your labelled pages, and print the tables for your report."""

import argparse
import runpy
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

import clustex
from clustex import ClusTexError, Example

LEAST_RECORDS, LEAST_FIELDS = 15, 3
PRACTICE = {"tuning": ["nyu"], "test": ["calgary", "duke"]}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path(__file__).parent,
        metavar="FOLDER",
        help="holds features.py, tuning/ and test/ (default: the script's own)",
    )
    parser.add_argument("--test", action="store_true", help="score the test pages too")
    parser.add_argument("--practice", action="store_true", help="use bundled pages; log nothing")
    options = parser.parse_args(arguments)
    parts = ["tuning", "test"] if options.test else ["tuning"]
    try:
        features = load_features(options.folder / "features.py")
        if options.practice:
            pages = {part: [*map(clustex.load_example, PRACTICE[part])] for part in parts}
        else:
            pages = {part: clustex.load_examples(options.folder / part) for part in parts}
            check_pages([page for own in pages.values() for page in own])
        reports = {part: report(own, features) for part, own in pages.items()}
    except ClusTexError as error:
        sys.exit(f"score.py: {error}")
    for part, text in reports.items():
        print(f"## The {part} pages\n\n{text}")
        if not options.practice:
            count = log_attempt(options.folder, part, pages[part])
            print(f"Versions of the features, pages and labels scored here so far: {count}.")
        print()


def load_features(path: Path) -> Any:
    if not path.is_file():
        raise ClusTexError(f"{path} is missing")
    if "FEATURES" not in (names := runpy.run_path(str(path))):
        raise ClusTexError(f"{path} must define FEATURES")
    return names["FEATURES"]


def check_pages(pages: list[Example]) -> None:
    """Refuse pages and labels on which a score would mean little."""
    seen = {text_of(page): "a bundled page" for page in clustex.load_examples()}
    for page in pages:
        text, labels = text_of(page), page.labels
        if text in seen:
            raise ClusTexError(f"{page.page} has the text of {seen[text]}; use another page")
        seen[text] = str(page.page)
        if guesses := sum(not record.reviewed for record in labels.records):
            raise ClusTexError(f"{page.page} has {guesses} unreviewed records; check and tick them")
        table = labels.table[[field for field in labels.fields if not field.endswith("_url")]]
        if len(table) < LEAST_RECORDS or len(table.columns) < LEAST_FIELDS:
            raise ClusTexError(
                f"{page.page} has {len(table)} records of {len(table.columns)} fields; "
                f"it needs {LEAST_RECORDS} of {LEAST_FIELDS}, not counting addresses"
            )
        for value in table.stack().dropna():
            if not all("".join(piece.split()) in text for piece in value.split("; ")):
                raise ClusTexError(
                    f"the label {value!r} is not in the text of {page.page}; correct it, "
                    "or drop its field if that comes from pictures or attributes"
                )


def text_of(page: Example) -> str:
    """Without white space, on which labels and pages may differ."""
    return "".join("".join(clustex.parse(page).texts).split())


def report(pages: list[Example], features: Any) -> str:
    runs = {
        "thesis, generic features": {"features": "generic"},
        "thesis, your features": {"features": features},
        "default method": {"method": "structure"},
    }
    scores = clustex.compare(runs, pages)
    table = scores[["page", "run", "TE", "CE", "TC"]].assign(
        P=scores["CE"] / scores["TE"],
        R=scores["CE"] / scores["TC"],
        F1=scores["record_f1"],
        tolerant=scores["tolerant_record"],
    )
    shown = table.astype(object).where(pd.notna(table), None)
    return (
        f"{shown.to_markdown(index=False, floatfmt='.3f', missingval='-')}\n\n"
        "Whole records, by the strict measure; the last column is the tolerant F1.\n"
        + "\n".join(f"{page.name}: {page.credit}." for page in pages)
    )


def log_attempt(folder: Path, part: str, pages: list[Example]) -> int:
    """Note what was scored, and return how many different versions this part has seen."""
    scored = [(folder / "features.py").read_text("utf-8")]
    scored += [text_of(page) + page.labels.table.to_csv(lineterminator="\n") for page in pages]
    log = folder / "attempts.log"
    with log.open("a", encoding="utf-8") as file:
        print(part, sha256("".join(scored).encode()).hexdigest()[:12], file=file)
    return len({line for line in log.read_text("utf-8").splitlines() if line.startswith(part)})


if __name__ == "__main__":
    main()
