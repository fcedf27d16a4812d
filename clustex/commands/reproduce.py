"""clustex reproduce: re-run the thesis's evaluation."""

import argparse
from pathlib import Path
from typing import Any

from clustex.commands.options import check_distinct

_RUNS = {
    "printed": "the thesis's Table 5.22, for its original pages",
    "recomputed": "the same, from the thesis's own counts",
    "automatic": "the thesis's method, told only the page's domain",
    "hinted": "the thesis's method, also told the pattern size and any key field",
    "default": "clustex's default method, told nothing",
}


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "reproduce",
        help="re-run the thesis's seven-page evaluation",
        description="Score both methods on reconstructions of the thesis's seven pages, "
        "or on your own labelled pages.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help="your own pages instead: each NAME.html with its labels in NAME.json or NAME.csv",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="also write counts and scores to .csv, .xlsx, ..."
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from clustex.evaluation.reproduction import reproduce, side_by_side
    from clustex.table.export import format_of, write_frame

    if options.output:
        format_of(options.output, None)
        if options.folder:  # NAME.csv or NAME.json there is a page's labels
            pages = Path(options.folder).expanduser().glob("*.*[hH][tT][mM]*")
            labels = [str(page.with_suffix(end)) for page in pages for end in (".csv", ".json")]
            check_distinct(options.output, labels)
    table = reproduce(options.folder)
    wide = side_by_side(table)
    runs = wide.columns.unique(0)
    shown = wide.drop(columns=[("recomputed", "P"), ("recomputed", "R")], errors="ignore")
    print("Strict whole-record precision, recall and F1, in percent\n")
    print(shown.to_string(float_format="{:.1f}".format, na_rep="-"), end="\n\n")
    for name in runs:
        print(f"{name:12}{_RUNS[name]}")
    print("\nThe runs made here scored:" if options.folder else "\nThe originals were not found.")
    for source, rows in table[table["run"] == "default"].groupby("source", sort=False):
        print(f"{', '.join(rows['page']) if options.folder else 'Each page run here'}: {source}")
    if options.output:
        write_frame(table, options.output)
