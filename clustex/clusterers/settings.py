"""Checks on a clusterer's settings."""

from numbers import Integral


def check_count(name: str, value: object, least: int = 1) -> None:
    """Raise ValueError, as scikit-learn does, unless the value is a large enough integer."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
