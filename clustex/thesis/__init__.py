"""RuleExt and Refine, as published."""

from clustex.thesis.refine import refine
from clustex.thesis.rule_ext import (
    choose_size,
    find_patterns,
    is_valid,
    rank_patterns,
    valid_shares,
)

__all__ = ["choose_size", "find_patterns", "is_valid", "rank_patterns", "refine", "valid_shares"]
