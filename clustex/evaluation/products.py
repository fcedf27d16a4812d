"""Public sets of product offers, with their publishers' labels of which are the same product."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from clustex.errors import ClusTexError
from clustex.evaluation.catalogue import entries
from clustex.evaluation.downloads import Folder, fetch, fetch_published


class Products(NamedTuple):
    pages: pd.DataFrame | list[Path]  # as `group` takes them
    labels: list[int]  # a number for each page, shared by those of one product
    credit: str


Offers = tuple[pd.DataFrame | list[Path], Iterable[Any]]


def load_products(name: str, folder: Folder = None) -> Products:
    """Load a labelled set of offers, for `group` and `score_groups`.

    Parameters
    ----------
    name : str
        "electronics", "software", "notebooks", "tvs", "phones", "fridges", "microwaves" or
        "processors"; or "shops", for whole camera pages.
    folder : str or path, optional
        Where the publisher's files are. By default they are downloaded once into the cache.

    Returns
    -------
    Products
        The `pages`, their `labels` and the `credit` for those. The labels are kept apart, since
        `group` would take a column of them for an attribute.

    Examples
    --------
    >>> pages, labels, credit = load_products("tvs")  # doctest: +SKIP
    >>> clustex.score_groups(labels, clustex.group(pages).labels)  # doctest: +SKIP
    """
    if name not in SETS:
        raise ClusTexError(f"no product set is named {name!r}; choose from {', '.join(SETS)}")
    read, credit = SETS[name]
    pages, products = read(folder)
    return Products(pages, pd.factorize(pd.Series(list(products)))[0].tolist(), credit)


def _table(name: str, folder: Folder, separator: str = ",") -> pd.DataFrame:
    path = fetch_published(name, folder)
    return pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)


def _offers(titles: Iterable[str], sites: Iterable[str], facts: Iterable[Any]) -> pd.DataFrame:
    attributes = [{name: text for name, text in row.items() if text} for row in facts]
    return pd.DataFrame({"title": list(titles), "site": list(sites), "attributes": attributes})


def _linked(offers: Iterable[Any], matches: Iterable[tuple[Any, Any]]) -> list[Any]:
    """For each offer, one of those that matches join it to."""
    products = DisjointSet(offers)
    for left, right in matches:
        products.merge(left, right)
    return [products[offer] for offer in products]


def _two_shops(directory: str, shops: tuple[str, str], separator: str, folder: Folder) -> Offers:
    tables = {shop: _table(f"{directory}/{shop}.csv", folder, separator) for shop in shops}
    both = pd.concat(tables.values(), keys=shops).rename(columns={"name": "title"})
    sites = both.index.get_level_values(0)
    pairs = _table(f"{directory}/gt.csv", folder, separator).to_numpy()
    matches = (((shops[0], left), (shops[1], right)) for left, right in pairs)
    facts = both.drop(columns=["id", "title"]).to_dict("records")
    return _offers(both["title"], sites, facts), _linked(
        zip(sites, both["id"], strict=True), matches
    )


def _notebooks(folder: Folder) -> Offers:
    offers, pairs = _table("X2.csv", folder), _table("Y2.csv", folder)
    same = pairs.loc[pairs["label"] == "1", ["left_instance_id", "right_instance_id"]]
    sites = offers["instance_id"].str.split("//").str[0]
    facts = offers.drop(columns=["instance_id", "title"]).to_dict("records")
    return _offers(offers["title"], sites, facts), _linked(offers["instance_id"], same.to_numpy())


def _televisions(folder: Folder) -> Offers:
    models = json.loads(fetch_published("TVs-all-merged.json", folder).read_text("utf-8"))
    offers = pd.DataFrame([offer for same in models.values() for offer in same])
    # Shops write one model's id with and without hyphens.
    products = offers["modelID"].str.replace("-", "").str.upper()
    return _offers(offers["title"], offers["shop"], offers["featuresMap"]), products


def _price_runner(category: str, folder: Folder) -> Offers:
    table = _table("pricerunner_aggregate.csv", folder)
    offers = table[table["category_label"] == category]
    sites = "vendor" + offers["vendor_id"]
    return _offers(offers["product_title"], sites, [{}] * len(offers)), offers["cluster_id"]


def _shops(folder: Folder) -> Offers:
    pages = entries("shops")
    paths = [fetch(page, f"{page['name']}.html", "shops", folder) for page in pages]
    return paths, [page["product"] for page in pages]


_LEIPZIG = "labelled by the database group of Leipzig University"
_PRICE_RUNNER = "labelled by PriceRunner; Akritidis et al., doi:10.1007/s10462-020-09807-8"
SETS: dict[str, tuple[Callable[[Folder], Offers], str]] = {
    "electronics": (partial(_two_shops, "D2", ("abt", "buy"), "|"), f"Abt-Buy, {_LEIPZIG}"),
    "software": (partial(_two_shops, "D3", ("amazon", "gp"), "#"), f"Amazon-Google, {_LEIPZIG}"),
    "notebooks": (_notebooks, "labelled by the organisers of the SIGMOD 2021 contest"),
    "tvs": (_televisions, "labelled by the shops' own model ids, as published with the set"),
    "phones": (partial(_price_runner, "Mobile Phones"), _PRICE_RUNNER),
    "fridges": (partial(_price_runner, "Fridges"), _PRICE_RUNNER),
    "microwaves": (partial(_price_runner, "Microwaves"), _PRICE_RUNNER),
    "processors": (partial(_price_runner, "CPUs"), _PRICE_RUNNER),
    "shops": (_shops, "model-labelled; whole pages from SWDE, Hao et al., SIGIR 2011"),
}
