"""The wrapper file: versioned JSON that holds data and no code."""

import json
import os
from dataclasses import asdict
from typing import Any

from clustex.errors import ClusTexError
from clustex.extraction.columns import Plan
from clustex.extraction.warning import warn
from clustex.table.types import DECIMALS, DTYPES, ORDERS, ColumnType
from clustex.template import storage

FORMAT = "clustex-wrapper"
VERSION = 2
_MAX_BYTES = 50_000_000
_WIDTH = 120


def dumps(template: Any, plans: dict[str, Plan]) -> str:
    columns = [
        {"name": name, "field": plan.field, "repeated": plan.repeated}
        | {
            "type": {
                key: value for key, value in asdict(plan.type or ColumnType()).items() if value
            }
        }
        for name, plan in plans.items()
    ]
    data = {
        "format": FORMAT,
        "version": VERSION,
        "kind": next(kind for kind, own in storage.KINDS.items() if isinstance(template, own)),
        "columns": columns,
        "template": storage.to_data(template),
    }
    return _laid_out(data, "") + "\n"


def _laid_out(data: Any, indent: str) -> str:
    """JSON with a line for each column or slot, where json.dumps would give one for each value."""
    flat = json.dumps(data, ensure_ascii=False)
    inner = indent + " "
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    if len(flat) <= _WIDTH or not any(isinstance(item, dict | list) for item in items):
        return flat
    if isinstance(data, list):
        lines = [inner + _laid_out(item, inner) for item in data]
    else:
        lines = [
            f"{inner}{json.dumps(key, ensure_ascii=False)}: {_laid_out(item, inner)}"
            for key, item in data.items()
        ]
    return f"{flat[0]}\n" + ",\n".join(lines) + f"\n{indent}{flat[-1]}"


def load(path: str | os.PathLike[str]) -> tuple[Any, dict[str, Plan]]:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            raw = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise ClusTexError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > _MAX_BYTES:
        raise ClusTexError(f"{path} is larger than the limit of 50 MB a wrapper")
    try:
        return from_data(json.loads(raw))
    except (ValueError, RecursionError) as error:
        raise ClusTexError(f"{path} is not a wrapper: it is not valid JSON ({error})") from None
    except ClusTexError as error:
        raise ClusTexError(f"cannot use the wrapper {path}: {error}") from None


def from_data(data: Any) -> tuple[Any, dict[str, Plan]]:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ClusTexError(f'it lacks "format": "{FORMAT}"')
    if (version := data.get("version")) not in range(1, VERSION + 1):
        raise ClusTexError(
            f"it has version {version!r}, and this clustex reads the numbers 1 to {VERSION}"
        )
    if data.get("kind") not in list(storage.KINDS):
        raise ClusTexError('its "kind" is neither "listing" nor "one-per-page"')
    template = storage.from_data(data.get("template"), data["kind"], data["version"])
    if not isinstance(data.get("columns"), list) or not data["columns"]:
        raise ClusTexError("it has no columns")
    if version == 1:
        warn(
            "the wrapper was converted from version 1; where a site's records vary, "
            "check its columns, then save it again"
        )
    fields = len(template.columns)
    plans = {}
    for number, column in enumerate(data["columns"], 1):
        name = column.get("name") if isinstance(column, dict) else None
        if not isinstance(name, str) or not name or name in plans:
            raise ClusTexError(f"column {number} needs a name of its own")
        if type(field := column.get("field")) is not int or not 0 <= field < fields:
            raise ClusTexError(f"column {name!r} has no field in the template")
        plans[name] = Plan(field, _type(column.get("type", {}), name), bool(column.get("repeated")))
    return template, plans


def _type(data: Any, name: str) -> ColumnType:
    if isinstance(data, dict) and data.keys() <= asdict(ColumnType()).keys():
        found = ColumnType(**data)
        choices = [
            (found.kind, ("text", *DTYPES)),
            (found.decimal, ("", *DECIMALS)),
            (found.order, ("", *ORDERS)),
            (found.scaled, (False, True)),
        ]
        if isinstance(found.unit, str) and all(value in known for value, known in choices):
            return found
    raise ClusTexError(f"column {name!r} has an unknown type")
