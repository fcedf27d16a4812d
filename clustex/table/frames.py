"""A listing as DataFrames."""

import pandas as pd
import pyarrow as pa

from clustex.page.collector import collector_paused
from clustex.page.tree import Page
from clustex.table.listing import Listing

# pandas 3's default type for text, by the name that it has in this version of pandas.
if pd.__version__.startswith("2.2."):
    TEXT = pd.StringDtype("pyarrow_numpy")  # type: ignore[call-overload]
else:
    TEXT = pd.StringDtype("pyarrow", na_value=float("nan"))


def records_frame(listing: Listing) -> pd.DataFrame:
    """A row a record, of text; a missing value is NA."""
    # Twice as quick as pd.array, which on a small page would cost as much as parsing it.
    texts = {c.name: pa.array(c.cells(listing.size), pa.large_string()) for c in listing.columns}
    cells = {name: TEXT.__from_arrow__(own) for name, own in texts.items()}
    return pd.DataFrame(cells, index=pd.RangeIndex(listing.size), copy=False)


@collector_paused()
def tokens_frame(page: Page, listing: Listing) -> pd.DataFrame:
    """A row a token, indexed by its place in the page.

    A token that was split between fields has a row for each part. One that several records
    share, such as a section heading, shows the first of them.
    """
    parts: dict[int, dict[tuple[int, str], int | None]] = {}
    for number, column in enumerate(listing.columns):
        for record, text, start, end in column.values:
            for place in range(start, end):
                whole = page.texts[place]
                part = text if text in whole else whole
                parts.setdefault(place, {}).setdefault((number, part), record)
    rows = []
    for place, whole in enumerate(page.texts):
        for (number, text), owner in (parts.get(place) or {(-1, whole): None}).items():
            refined = number if listing.refined is None else listing.refined[place]
            name = None if number < 0 else listing.columns[number].name
            rows.append((place, text, listing.clusters[place], refined, owner, name))
    frame = pd.DataFrame(rows, columns=["token", "text", "cluster", "refined", "record", "field"])
    return frame.astype({"record": "Int64", "field": TEXT}).set_index("token")
