"""The command line. Commands import what they need when they run, so --help answers at once."""

import argparse
import sys

from clustex.errors import ClusTexError


def _extract(options: argparse.Namespace) -> None:
    from clustex.extraction.api import extract

    extract(options.page, method=options.method).records.to_csv(sys.stdout, index=False)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clustex")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    extract = commands.add_parser("extract", help="turn a listing page into a table")
    extract.add_argument("page")
    extract.add_argument("--method", choices=["structure", "thesis"], default="structure")
    extract.set_defaults(run=_extract)
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except ClusTexError as error:
        print(f"clustex: {error}", file=sys.stderr)
        return 1
    return 0
