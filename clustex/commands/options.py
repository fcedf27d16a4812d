"""Options that several commands share."""

import argparse
import os
from collections.abc import Iterable

from clustex.errors import ClusTexError


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write .csv, .json, .jsonl, .xml, .xlsx or .parquet (default: CSV on standard output)",
    )
    parser.add_argument(
        "--format",
        choices=["csv", "json", "jsonl", "xml", "xlsx", "parquet"],
        help="the format, where no file ending gives it",
    )


def check_output(options: argparse.Namespace, inputs: Iterable[str]) -> None:
    """Refuse, before any work, an unknown format or an output that would replace an input."""
    from clustex.table.export import format_of

    format_of(options.output, options.format)
    check_distinct(options.output, inputs)


def check_distinct(output: str | None, others: Iterable[str]) -> None:
    if output and os.path.realpath(output) in map(os.path.realpath, others):
        raise ClusTexError(f"writing {output} would replace another file of this command")
