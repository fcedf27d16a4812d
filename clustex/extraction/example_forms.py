"""The forms in which users give example records."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from clustex.errors import ClusTexError
from clustex.table.listing import JOINER


def read_examples(given: Any) -> list[dict[str, str]]:
    """From a dict, a list of dicts, a DataFrame, or the reviewed records of labels."""
    if isinstance(given, Mapping):
        given = [given]
    elif isinstance(given, str | os.PathLike) or not isinstance(given, list | tuple):
        labels = import_module("clustex").Labels.load(given)
        if not (given := [record.values for record in labels.records if record.reviewed]):
            raise ClusTexError("the labels have no reviewed record to take as an example")
    examples = []
    for record in given:
        if not isinstance(record, Mapping):
            raise ClusTexError(f'an example is a dict such as {{"title": "Oak"}}, not {record!r}')
        for name, value in record.items():
            if not isinstance(name, str) or not name.strip():
                raise ClusTexError(f"a column cannot be named {name!r}")
            if not isinstance(value, str | int | float | list | None):
                raise ClusTexError(f"the example's {name} must be text, not {value!r}")
        texts = {name: _text(value) for name, value in record.items()}
        examples.append({name: text for name, text in texts.items() if text})
    if not any(examples):
        raise ClusTexError("an example needs at least one value")
    return [example for example in examples if example]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return JOINER.join(map(str, value))
    return "" if value is None or value != value else " ".join(str(value).split())
