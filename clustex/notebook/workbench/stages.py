"""Each stage of a method as the workbench shows it: paint for the page, and a panel."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from clustex.extraction.result import Extraction
from clustex.notebook.display import fragments as f
from clustex.notebook.display.page_markup import Ink, Paint
from clustex.notebook.rows import Row, cuts_between, listing_rows, paint_rows
from clustex.notebook.selectable import Selectable
from clustex.notebook.workbench.bench import Workbench
from clustex.notebook.workbench.legend import cluster_colours, field_colours, ranked
from clustex.page.presets import HTML
from clustex.page.tree import Page
from clustex.template.kinds import kind

Shown = tuple[Paint, Markup]
_MOST_ROWS = 60
_MOST_PATTERNS = 12


def show_stage(bench: Workbench, stage: str, feature: str = "") -> Shown:
    """`feature` is the one to paint at that stage."""
    if stage == "Tokens":
        return _tokens(bench.subject.page)
    thesis = bench.settings.method == "thesis"
    if stage == "Features":
        return _features(bench, feature) if thesis else _kinds(bench.subject.page)
    if stage == "Clusters":
        return _clusters(bench)
    if bench.found is None:
        hint = "Try other features, another class count or a pattern size." * thesis
        return _clusters(bench)[0], f.paragraph("No records were found. ", hint)
    later: dict[str, Callable[[Workbench, Extraction], Shown]] = {
        "Pattern": _patterns if thesis else _template,
        "Refinement": _repairs if thesis else _alignment,
        "Records": _columns,
    }
    return later[stage](bench, bench.found)


def token_facts(bench: Workbench, place: int) -> Markup:
    """All that the method knows of one token."""
    page = bench.subject.page
    facts = [_path(page, place), f"cluster {bench.run.clusters[place]}"]
    if bench.result:
        owners = bench.result.tokens.loc[[place]].dropna()
        facts += [f"{name} of record {n + 1}" for n, name in owners[["record", "field"]].to_numpy()]
    if bench.settings.method == "thesis":
        flags = bench.run.matrix.iloc[place]
        facts.append(", ".join(flags.index[flags > 0]) or "no features")
    return f.join([f.bold(f.clip(page.texts[place])), *facts], " · ")


def _tokens(page: Page) -> Shown:
    places = range(len(page.texts))
    rows = (
        f.row(place, f.clip(page.texts[place]), _path(page, place), action="token", key=place)
        for place in places[:_MOST_ROWS]
    )
    text = f"{f.counted(len(places), 'token')}: each is the text between two tags. The first ones:"
    paint = Paint({place: [Ink(f.LIGHT_GREY if place % 2 else f.GREY)] for place in places})
    return paint, f.paragraph(text) + f.grid(["", "text", "inside"], rows)


def _features(bench: Workbench, painted: str) -> Shown:
    matrix, settings = bench.run.matrix, bench.settings
    # Those most worth changing come first: the typed ones, then those about the text.
    names = sorted(map(str, matrix), key=lambda name: (name not in settings.regexes, name in HTML))
    painted = painted if painted in names else names[0]
    places = {name: matrix.index[matrix[name] > 0].tolist() for name in names}
    rows = (
        f.row(
            f.entry(name not in settings.without, "use", name),
            f.button(name, "paint", name, f.GREY if name == painted else None),
            len(places[name]),
            _examples(bench.subject.page, places[name]),
        )
        for name in names
    )
    panel = f.paragraph("Tick the features to cluster by. Press one to see its tokens.")
    panel += f.form("regex", "Add feature", regex="regular expression", name="name (optional)")
    panel += f.grid(["use", "feature", "tokens", "such as"], rows)
    return Paint({place: [Ink(f.GREY)] for place in places[painted]}), panel


def _kinds(page: Page) -> Shown:
    kinds = [kind(text) for text in page.texts]
    paint, table = _groups(page, kinds, "kind", {name: n for n, name in enumerate(ranked(kinds))})
    text = (
        "This method knows a token by its place in the tree, and by its kind of text where place "
        "does not tell fields apart. To choose or add features, switch to the thesis's method."
    )
    return paint, f.paragraph(text) + table


def _clusters(bench: Workbench) -> Shown:
    clusters = bench.run.clusters
    paint, table = _groups(bench.subject.page, clusters, "cluster", cluster_colours(bench))
    paint.notes = dict(enumerate(clusters))
    count = f.counted(len(set(clusters) - {-1}), "cluster")
    if bench.settings.method == "thesis":
        text = f"{bench.settings.clusterer} put tokens with like features in {count}."
    else:
        text = f"Tokens with like places in the tree make {count}."
    return paint, f.paragraph(text) + table


def _patterns(bench: Workbench, found: Extraction) -> Shown:
    rule, colours = found.rule, cluster_colours(bench)
    paint = Paint(notes=dict(enumerate(bench.run.clusters)))
    records = _painted(found).records
    for start in rule.occurrences.get(rule.pattern, ()):
        paint.inks |= {at: [Ink(colours[c])] for at, c in enumerate(rule.pattern, start)}
        if start in records:
            paint.records[start] = records[start]
    rows = (
        f.row(
            f.bold("in use") if chosen else f.button("use", "pattern", " ".join(map(str, pattern))),
            f.join(f.ink(cluster, colours[cluster]) for cluster in pattern),
            count,
            f.clip(" | ".join(found.page.texts[first : first + len(pattern)])),
        )
        for pattern, count, first, chosen in rule.patterns.head(_MOST_PATTERNS).to_numpy()
    )
    size = len(rule.pattern)
    text = (
        f"A window is valid if no cluster repeats in it, as {rule.shares[size]:.0%} of those of "
        f"{size} tokens are. The commonest is taken as a record's pattern."
    )
    return paint, f.paragraph(text) + f.grid(["", "pattern", "count", "first match"], rows)


def _template(bench: Workbench, found: Extraction) -> Shown:
    best = bench.run.best or found
    rows = (
        f.row(
            f.bold("in use") if other is found else f.button("use", "listing", number),
            other.listing.size,
            f.clip(" | ".join(other.records.iloc[0].dropna())),
        )
        for number, other in enumerate([best, *best.alternatives])
    )
    panel = f.paragraph("The page's listings, best first.") + f.grid(["", "records", "first"], rows)
    return _painted(found), panel + f.preformatted(str(found.rule))


def _repairs(bench: Workbench, found: Extraction) -> Shown:
    before = bench.run.clusters
    after = found.listing.refined or before
    paint = _painted(found)
    moves = {
        place: f"{old}→{new}"
        for place, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
    }
    paint.notes, paint.styles = dict(moves), dict.fromkeys(moves, "changed")
    rows = (
        f.row(move, f.clip(found.page.texts[place]), action="token", key=place)
        for place, move in list(moves.items())[:_MOST_ROWS]
    )
    allowed = f.counted(found.rule.tolerance, "token")
    text = (
        f"A window that differs from the pattern in at most {allowed}"
        f" is made to match. That repaired {f.counted(found.rule.repaired, 'record')}."
    )
    return paint, f.paragraph(text) + f.grid(["cluster", "token"], rows)


def _alignment(bench: Workbench, found: Extraction) -> Shown:
    records = _placed(found)[0]
    rows = []
    for field, colour in field_colours(found).items():
        cells = [record.places(field) for record in records if field in record.cells]
        clusters = Counter(bench.run.clusters[place] for places in cells for place in places)
        sources = f.clip(" ".join(str(cluster) for cluster, _ in clusters.most_common()))
        name = f.ink(bench.edits.names.get(field, field), colour)
        rows.append(f.row(name, len(cells), len(records) - len(cells), sources))
    paint = _painted(found)
    paint.notes = {place: bench.run.clusters[place] for place in paint.inks}
    text = "Records are aligned to the template. A missing value leaves a gap and shifts nothing."
    return paint, f.paragraph(text) + f.grid(["column", "filled", "gaps", "from clusters"], rows)


def _columns(bench: Workbench, found: Extraction) -> Shown:
    edits, colours = bench.edits, field_colours(found)
    rows = []
    for column in found.listing.columns:
        name, values = column.name, column.values
        example = f.clip(values[len(values) // 2][1], 32) if values else ""
        rows.append(
            f.row(
                f.entry(name not in edits.dropped, "keep", name),
                f.entry(edits.names.get(name, name), "name", name),
                f.ink(example, colours[name]) if name in colours else example,
            )
        )
    text = f"{f.counted(found.listing.size, 'record')}. Rename a column, or untick it to drop it."
    panel = f.paragraph(text) + f.grid(["keep", "name", "such as"], rows)
    return _painted(found, edits.dropped), panel


def _painted(found: Extraction, dropped: Sequence[str] = ()) -> Paint:
    """A dropped column keeps its colour to itself, so that the others do not change theirs."""
    paint, colours = _placed(found)[1], field_colours(found)
    gone = {colours.get(name) for name in dropped}
    inks = {at: [ink for ink in own if ink.colour not in gone] for at, own in paint.inks.items()}
    return Paint(inks, records=paint.records, cuts=paint.cuts)


@lru_cache(maxsize=1)  # three stages show the same, and on a long page it takes a second
def _placed(found: Extraction) -> tuple[list[Row], Paint]:
    rows = listing_rows(found.page, found.listing)
    return rows, paint_rows(Selectable(found.page, cuts_between(rows)), field_colours(found), rows)


def _groups(page: Page, groups: Sequence[Any], noun: str, colours: dict[Any, int]) -> Shown:
    """Tokens coloured by group, and a table of the largest groups."""
    members = defaultdict(list)
    for place, group in enumerate(groups):
        members[group].append(place)
    rows = (
        f.row(
            f.ink(group, colours[group]),
            len(members[group]),
            _examples(page, members[group]),
            action="token",
            key=members[group][0],
        )
        for group in ranked(groups)[:_MOST_ROWS]
    )
    inks = {place: [Ink(colours[group])] for place, group in enumerate(groups) if group != -1}
    return Paint(inks), f.grid([noun, "tokens", "such as"], rows)


def _examples(page: Page, places: list[int]) -> str:
    middle = len(places) // 2  # a page's first tokens are mostly its menu
    return f.clip(" | ".join(page.texts[place] for place in places[middle : middle + 3]), 42)


def _path(page: Page, place: int) -> str:
    tags = [node.tag for node in page.tokens[place].ancestors()]
    return " > ".join(reversed(tags[:3]))
