"""clustex apply: a saved wrapper on more pages."""

import argparse
from typing import Any

from clustex.commands.options import add_reading, check_output, finish, reading


def add_parser(commands: Any) -> None:
    summary = "read a site's other pages with a saved wrapper"
    parser = commands.add_parser("apply", help=summary, description=summary)
    parser.add_argument("wrapper", metavar="WRAPPER", help="a file from extract --save-wrapper")
    add_reading(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from clustex.extraction.wrapper import Wrapper
    from clustex.page.collection import is_many

    format = check_output(options, [options.wrapper, *options.pages])
    wrapper = Wrapper.load(options.wrapper)
    pages, keywords = reading(options)
    # A column's type, the detail pages' fields and a Parquet schema all need every page.
    whole = options.typed or options.follow or format == "parquet"
    if whole or (not is_many(pages) and options.max_pages == 1):
        return finish(wrapper.apply(pages, **keywords), options)
    failures = wrapper.stream(pages, options.output, format=options.format, **keywords)
    return 1 if failures else 0
