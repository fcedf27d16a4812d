"""Templates, and reading a page with one: records, values, slots, columns."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
