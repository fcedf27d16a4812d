"""clustex extract: pages to a table."""

import argparse
from typing import TYPE_CHECKING, Any

from clustex.commands.options import add_reading, check_distinct, check_output, finish, reading
from clustex.errors import ClusTexError

if TYPE_CHECKING:
    from clustex.extraction.result import Extraction

_HINTS = ("features", "clusterer", "size", "key", "pattern", "seed")


def add_parser(commands: Any) -> None:
    summary = "turn listing pages, or pages with one record each, into a table"
    parser = commands.add_parser("extract", help=summary, description=summary)
    add_reading(parser)
    add = parser.add_argument
    add("--one-per-page", action="store_true", help="each page describes one thing")
    add("--example", action="append", metavar="NAME=VALUE", help="a field of one record; repeat it")
    add("--examples", metavar="FILE", help="example records, as a label file or CSV")
    add("--within", metavar="SELECTOR", help="read only what this CSS selector finds")
    add("--list", action="store_true", help="describe the listings of one page, best first")
    add("--listing", type=int, default=1, metavar="N", help="take listing N of --list")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="may be repeated")
    add("--drop", action="append", default=[], metavar="COLUMN", help="may be repeated")
    add("--save-wrapper", metavar="FILE", help="save a wrapper for clustex apply")
    add("--method", choices=["structure", "thesis"], default="structure", help="default: structure")
    add = parser.add_argument_group("clustering, and hints for --method thesis").add_argument
    add("--features", type=_words, metavar="SET,...", help="such as courses or generic,-html")
    add("--clusterer", metavar="NAME", help="autoclass (default), autoclass:K, xmeans or kmeans:K")
    add("--size", type=int, metavar="K", help="the number of fields in a record")
    add("--key", type=_field, metavar="FIELD", help="a cluster number, feature or token's text")
    add("--pattern", type=_fields, metavar="FIELD,...", help="a record's fields, each as for --key")
    add("--seed", type=int, help="default: 0")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    inputs = [*options.pages, *filter(None, [options.examples])]
    check_output(options, inputs)
    check_distinct(options.save_wrapper, [*inputs, *filter(None, [options.output])])
    renames = dict(_pair("--rename", "OLD=NEW", text) for text in options.rename)
    if options.list:
        _describe(_one_page_listings(options))
        return 0
    result = _extracted(options)
    if options.drop:
        result = result.drop(*options.drop)
    if renames:
        result = result.rename(renames)
    if options.save_wrapper:
        result.wrapper.save(options.save_wrapper)
    return finish(result, options)


def _extracted(options: argparse.Namespace) -> "Extraction":
    from clustex.extraction.api import extract

    if options.listing == 1:
        pages, keywords = reading(options)
        return extract(pages, one_per_page=options.one_per_page, **keywords, **_method(options))
    listings = _one_page_listings(options)
    if not 1 <= options.listing <= len(listings):
        raise ClusTexError(f"--listing must be from 1 to {len(listings)} for this page")
    return listings[options.listing - 1]


def _one_page_listings(options: argparse.Namespace) -> list["Extraction"]:
    from clustex.extraction.api import extract
    from clustex.page.collection import is_many

    page, keywords = reading(options)
    if is_many(page) or options.max_pages != 1 or options.one_per_page:
        raise ClusTexError(
            "--list and --listing take one page; add --save-wrapper, then clustex apply to the rest"
        )
    best = extract(page, **keywords, **_method(options))
    return [best, *best.alternatives]


def _describe(listings: list["Extraction"]) -> None:
    for number, result in enumerate(listings, 1):
        size, columns = result.listing.size, result.listing.columns
        first = " | ".join(cell for column in columns if (cell := column.cells(size)[0]))
        print(f"{number}. {size} records: {', '.join(column.name for column in columns)}")
        print(f"   {''.join(filter(str.isprintable, first[:96]))}")


def _method(options: argparse.Namespace) -> dict[str, Any]:
    hints = {name: value for name in _HINTS if (value := getattr(options, name)) is not None}
    for name in hints if options.method != "thesis" else ():
        if name not in ("features", "clusterer", "seed"):
            raise ClusTexError(f"--{name} needs --method thesis")
    if "clusterer" in hints:
        hints["clusterer"] = _clusterer(options.clusterer, options.seed or 0)
    return {
        "method": options.method,
        "example": _examples(options),
        "within": options.within,
        **hints,
    }


def _clusterer(text: str, seed: int) -> Any:
    from sklearn.cluster import KMeans

    from clustex import AutoClass, XMeans

    name, _, count = text.lower().partition(":")
    if name == "autoclass" and (not count or count.isdecimal()):
        return AutoClass(n_clusters=int(count) if count else None, random_state=seed)
    if name == "xmeans" and not count:
        return XMeans(random_state=seed)
    if name == "kmeans" and count.isdecimal():
        return KMeans(int(count), random_state=seed)
    raise ClusTexError(
        f"--clusterer must be autoclass, autoclass:K, xmeans or kmeans:K, not {text}"
    )


def _pair(option: str, form: str, text: str) -> tuple[str, str]:
    before, sign, after = text.partition("=")
    if not sign:
        raise ClusTexError(f"{option} takes {form}, not {text!r}")
    return before, after


def _examples(options: argparse.Namespace) -> Any:
    """A name that comes again starts the next record."""
    if options.example and options.examples:
        raise ClusTexError("give --example or --examples, not both")
    records: list[dict[str, str]] = []
    for name, value in (_pair("--example", "NAME=VALUE", text) for text in options.example or ()):
        if not records or name in records[-1]:
            records.append({})
        records[-1][name] = value
    return records or options.examples


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _field(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _fields(text: str) -> list[int | str]:
    return [_field(word) for word in _words(text)]
