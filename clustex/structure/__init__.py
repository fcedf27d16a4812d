"""The default method: propose records, choose among the proposals, and learn a template."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
