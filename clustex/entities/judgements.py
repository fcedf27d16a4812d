"""The default method's fitted parts. experiments/grouping_fit.py writes their files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from clustex.entities.arrays import Array
from clustex.fitted import Trees, load_trees

WEIGHTS = Path(__file__).with_name("weights")
MODELS = ("repeated", "naming", "pairs", "links")

Features = dict[str, Array]
# For an everyday word: how often other offers of its product had it, and had the word after it,
# and how much less often the offers of like products had it.
Lexicon = Mapping[str, Sequence[float]]
UNKNOWN_WORD = (0.6, 0.6, 0)


@dataclass(frozen=True)
class Judgements:
    lexicon: Lexicon  # how everyday words behaved in the fitted sets
    repeated: Trees  # would another offer of this product repeat this word?
    naming: Trees  # and would only offers of this product have it?
    pairs: Trees  # do these two offers, or groups of them, read as one product?
    links: Trees  # are they one product, given their other links and their sites?


@cache
def shipped() -> Judgements:
    lexicon = json.loads((WEIGHTS / "lexicon.json").read_text("utf-8"))
    return Judgements(lexicon, *(load_trees(WEIGHTS / f"{name}.json") for name in MODELS))


def chance(model: Trees, features: Features) -> Array:
    """The model's probability for each case."""
    rows = np.array([features[name] for name in model.features], np.float32).T
    return expit(model.log_odds(rows))
