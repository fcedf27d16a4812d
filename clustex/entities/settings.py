"""The default method's thresholds. experiments/grouping.py chooses them with a domain left out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    same: float = 0.4  # the likeness above which two names are merged
    loose: float = 0.4  # a word that follows the name in more of its titles is no part of one
    sightings: float = 3  # how often a suffix must be seen, in a large set, to be half believed
