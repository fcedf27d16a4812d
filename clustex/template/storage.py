"""Templates to and from the plain data of a wrapper file."""

from typing import Any

import msgspec

from clustex.errors import ClusTexError
from clustex.template import version1
from clustex.template.fields import Link, Text, Uncut
from clustex.template.sites import Sites
from clustex.template.template import Template

KINDS: dict[str, type[Template | Sites]] = {"listing": Template, "one-per-page": Sites}


def to_data(template: Template | Sites) -> dict[str, Any]:
    return msgspec.to_builtins(template)


def from_data(data: Any, kind: str, version: int) -> Template | Sites:
    """The template in a file of this kind and version. Damage raises ClusTexError."""
    try:
        if version == 1:
            migrate = version1.listing_template if kind == "listing" else version1.page_templates
            data = to_data(migrate(data))
        found = msgspec.convert(data, KINDS[kind])
        templates = found.templates if isinstance(found, Sites) else [found]
        if not templates:
            raise ValueError("it has no site")
        for template in templates:
            _check(template)
    except (AttributeError, LookupError, TypeError, ValueError, msgspec.ValidationError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ClusTexError(f"its template is damaged: {reason}") from None
    return found


def _check(template: Template) -> None:
    """What the types alone cannot promise."""
    if not template.selector.paths or not template.texts:
        raise ValueError("it needs a path and a field of text")
    if any(slot.size < 1 for slot in template.slots):
        raise ValueError("a slot has no size")
    if template.nesting and not set(template.nesting.slots()) <= set(range(len(template.slots))):
        raise ValueError("a nested slot is unknown")
    for field in template.fields:
        if isinstance(field, Text | Link | Uncut) and not (
            field.slots and set(field.slots) <= set(range(len(template.slots)))
        ):
            raise ValueError(f"the field {field.name!r} has no slot")
