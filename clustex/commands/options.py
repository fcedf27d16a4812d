"""Options that several commands share."""

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError

if TYPE_CHECKING:
    from clustex.extraction.result import Extraction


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


def check_output(options: argparse.Namespace, inputs: Iterable[str]) -> str:
    """The output's format. Refuses an unknown one, or an output that would replace an input."""
    from clustex.table.export import format_of

    check_distinct(options.output, inputs)
    return format_of(options.output, options.format)


def check_distinct(output: str | None, others: Iterable[str]) -> None:
    def real(path: str) -> str:
        return os.path.realpath(os.path.expanduser(path))

    if output and real(output) in map(real, others):
        raise ClusTexError(f"writing {output} would replace another file of this command")


def add_reading(parser: argparse.ArgumentParser) -> None:
    """The pages, and how to read them and write their table."""
    parser.add_argument(
        "pages", nargs="+", metavar="PAGE", help="a file, folder or URL, or - for standard input"
    )
    add_output(parser)
    parser.add_argument(
        "--typed", action="store_true", help="convert numbers, prices and dates where unambiguous"
    )
    parser.add_argument("--url", help="the address of saved pages, to resolve their links")
    parser.add_argument("--encoding", help="the pages' encoding (default: as a browser reads them)")
    parser.add_argument(
        "--max-pages",
        type=int,
        default=1,
        metavar="N",
        help='follow "next" links from a URL, up to N pages in all',
    )
    parser.add_argument(
        "--follow", metavar="COLUMN", help="add the fields of the pages that this column links to"
    )
    parser.add_argument(
        "-j", "--jobs", type=int, default=1, metavar="N", help="processes to use; -1 for every core"
    )


def reading(options: argparse.Namespace) -> tuple[Any, dict[str, Any]]:
    """The page or pages, and the keywords that `extract` and `apply` share."""
    pages = [sys.stdin.buffer if page == "-" else page for page in options.pages]
    keywords = {
        "url": options.url,
        "encoding": options.encoding,
        "max_pages": options.max_pages,
        "n_jobs": options.jobs,
    }
    return pages[0] if len(pages) == 1 else pages, keywords


def finish(result: "Extraction", options: argparse.Namespace) -> int:
    """Add any detail pages, write the table, and return the exit status."""
    if options.follow:
        result = result.follow(options.follow, encoding=options.encoding, n_jobs=options.jobs)
    result.export(options.output, typed=options.typed, format=options.format)
    return 1 if result.failures else 0
