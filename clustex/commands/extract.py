"""clustex extract."""

import argparse
from typing import Any


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("extract", help="turn a listing page into a table")
    parser.add_argument("page")
    parser.add_argument("--method", choices=["structure", "thesis"], default="structure")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from clustex.extraction.api import extract
    from clustex.table.export import write_frame

    write_frame(extract(options.page, method=options.method).records)
