"""The workbench's colours, which follow the fields from stage to stage, and their legend."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import TypeVar

from markupsafe import Markup

from clustex.extraction.result import Extraction
from clustex.notebook.display import fragments as f
from clustex.notebook.display.page_markup import Paint
from clustex.notebook.rows import text_fields
from clustex.notebook.workbench.bench import Workbench

Group = TypeVar("Group", bound=Hashable)

_BADGE = Markup('<span><span data-record="1"></span>record</span>')
_NOTE = Markup('<span><span data-note="{}">text</span>{}</span>')


def ranked(groups: Sequence[Group]) -> list[Group]:
    """The largest first."""
    return [group for group, _ in Counter(groups).most_common()]


def field_colours(found: Extraction) -> dict[str, int]:
    return {field: colour for colour, field in enumerate(text_fields(found.listing))}


def cluster_colours(bench: Workbench) -> dict[int, int]:
    """A cluster has the colour of the field that it fills. The others share those left over."""
    clusters, found = bench.run.clusters, bench.found
    fields = field_colours(found) if found else {}
    # The thesis's refinement moves stray tokens into the fields' clusters.
    final = found.listing.refined if found and bench.settings.method == "thesis" else None
    fills = defaultdict(list)
    for column in found.listing.columns if found else ():
        for _, _, start, end in column.values:
            for cluster in (final or clusters)[start:end]:
                fills[cluster].append(fields[column.name])
    spare = cycle([*range(len(fields), f.COLOURS), f.GREY, f.LIGHT_GREY])
    return {c: ranked(fills[c])[0] if fills[c] else next(spare) for c in ranked(clusters)}


def legend(bench: Workbench, stage: str, paint: Paint) -> Markup:
    """What the colours and marks on the page mean."""
    thesis = bench.settings.method == "thesis"
    if stage == "Tokens":
        return f.join([f.ink("one token", f.GREY), f.ink("the next", f.LIGHT_GREY)], " ")
    if stage == "Features":
        has = f.ink("has the pressed feature", f.GREY)
        return has if thesis else f.join(["A colour is a kind of text, as in the table."])
    edits = bench.edits
    colours = field_colours(bench.found) if bench.found else {}
    keys = [
        f.ink(f.clip(edits.names.get(field, field), 24), colour)
        for field, colour in colours.items()
        if stage != "Records" or field not in edits.dropped
    ]
    marks = []
    if paint.records:
        marks.append(_BADGE)
    if "changed" in paint.styles.values():
        marks.append(_NOTE.format("2→5", "moved to another cluster"))
    elif paint.notes:
        marks.append(_NOTE.format("2", "its cluster"))
    if "wrong" in paint.styles.values():
        marks.append(f.styled("wrong by the labels", "wrong"))
    if stage == "Clusters" or not colours:
        keys.append(f.styled("other colours: clusters that fill no field", "quiet"))
    return f.join([f.join(marks, " · "), *keys], " ")
