"""clustex group: group the pages that describe the same product."""

import argparse
import warnings
from typing import Any

from clustex.commands.options import add_output, check_output

_KNOWN = ("same", "different")


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "group",
        help="group the pages that describe the same product",
        description="Write a row for each page: its group, a confidence and the evidence.",
    )
    parser.add_argument(
        "pages",
        nargs="+",
        metavar="PAGE",
        help="HTML files, folders or URLs; or CSV files with a title and optionally a site",
    )
    add_output(parser)
    parser.add_argument(
        "--method",
        choices=["names", "allright"],
        default="names",
        help="allright is the published algorithm; the default is more accurate",
    )
    parser.add_argument("--title", metavar="COLUMN", help="the CSV column that names the product")
    parser.add_argument("--site", metavar="COLUMN", help="the CSV column that names the shop")
    for option in _KNOWN:
        parser.add_argument(
            f"--{option}",
            nargs=2,
            type=int,
            action="append",
            metavar="ROW",
            help=f"two rows of the output, from 0, whose products are {option}; may be repeated",
        )
    parser.add_argument("--encoding", help="the files' encoding (default: detect it)")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from clustex.entities.api import group
    from clustex.table.export import write_frame

    check_output(options, options.pages)
    known = {option: pairs for option in _KNOWN if (pairs := getattr(options, option))}
    groups = group(
        options.pages,
        method=options.method,
        title=options.title,
        site=options.site,
        encoding=options.encoding,
        **known,
    )
    write_frame(groups.table, options.output, options.format)
    for failure in groups.failures.values():
        warnings.warn(failure, stacklevel=1)
    if groups.unnamed:
        warnings.warn(f"{groups!r}; each of those is a group of its own", stacklevel=1)
    return 1 if groups.failures else 0
