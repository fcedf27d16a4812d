"""Limits on a pair's chance, where the titles leave little doubt.

The fitted sets' labels often part offers of one model and join those of two, so the fitted
judgements hedge even on plain cases. In a few offers there is nothing else to settle them.
"""

import numpy as np

from clustex.entities.arrays import Array
from clustex.entities.judgements import Features

FEW = 100  # offers
# The features that only this module reads.
OWN = ("edition", "count", "sequel", "any code", "lead code", "same digits", "other version")

_SAME, _DIFFERENT = 0.8, 0.2


def bounds(f: Features, few: bool) -> tuple[Array, Array]:
    """The least and the greatest chance that each pair may have. A greatest of 0 parts them."""
    edition = (f["most absent edition"] > 0.3) | (f["most absent count"] > 0.5)
    agreed = (f["rival numbers"] < 0.4) & (f["rival facts"] < 0.3) & ~edition
    bar_code = f["bar code"] > 0
    one_code = (f["least lead code"] > 0.5) & (f["least absent code"] < 0.2)
    if not few:  # many offers show whether a code names one product, or a series such as CS3
        one_code &= (f["least lead code"] > 0.6) & (f["shared name"] > 0.3)
    same = agreed & (
        (one_code & (f["rival measures"] < 0.5))
        | (f["same digits"] & (f["shared word"] > 1))
        | (bar_code & (f["least absent code"] < 0.3))
    )
    unmatched = ~same & ~bar_code
    two_sizes = unmatched & (f["rival measures"] > 0.6) & (f["most any code"] < 0.3)
    most = np.where(edition | two_sizes, _DIFFERENT, 1)
    if few:  # among many, codes that differ are often shops' stock numbers
        own_code = f["least absent code"] * (unmatched & (f["least lead code"] < 0.3))
        own_code *= own_code > f["most lead code"] + 0.25
        most[(own_code > 0.6) | (f["other version"] & ~bar_code)] = _DIFFERENT
        two_names = (f["least absent word"] > 0.5) | (f["most absent sequel"] > 0.6)
        two_names |= (f["rival words in place"] > 0.35) & (f["shared number"] == 0)
        most[two_names & unmatched & (f["most any code"] == 0)] = _DIFFERENT
        most[(own_code > 0.35) & (f["other codes' likeness"] > 0.7)] = 0  # as D40 and D40x
    return np.where(same, _SAME, 0), most
