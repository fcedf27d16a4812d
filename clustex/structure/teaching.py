"""Learning a template from examples: the same learner, with some values already assigned."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice

from clustex.errors import ClusTexError
from clustex.page.collector import collector_paused
from clustex.page.tree import Page
from clustex.structure.cutting import Piece, cut_up, sample_of
from clustex.structure.holding import PageText, likely_proposals, records_of
from clustex.structure.learn import find_records, is_list
from clustex.structure.locating import ExampleRecord, Owners, find_owners, key, missing
from clustex.structure.merging import Group, find_fields, merged, slot_groups
from clustex.structure.slots import learn_slots
from clustex.structure.trimming import cuts_for, edge_cuts
from clustex.table.listing import Column
from clustex.template import boundaries
from clustex.template.applying import Reading, apply_template, read_values
from clustex.template.captions import Captions, candidates, caption_key, learn_captions
from clustex.template.exclusions import Exclusions
from clustex.template.fields import (
    Aligned,
    Attribute,
    Field,
    Heading,
    Inherited,
    Link,
    Loose,
    Text,
    Uncut,
    text_cells,
)
from clustex.template.landmarks import landmarks_of
from clustex.template.records import Record
from clustex.template.selector import Selector
from clustex.template.template import Template
from clustex.template.traits import Describer

_MOST_TRIED = 5
_MOST_EXAMPLES = 30
_Difference = tuple[str, str, str | None]  # a field, the example's value and the table's


@collector_paused()
def teach(examples: Sequence[ExampleRecord], describe: Describer) -> tuple[Reading, list[str]]:
    """The listing that holds the examples, with their fields; and notes on values that differ."""
    page = describe.page
    examples = sorted(examples, key=len, reverse=True)[:_MOST_EXAMPLES]
    text = PageText(page)
    attempts: list[tuple[int, int, Reading, list[_Difference]]] = []
    for proposal in islice(likely_proposals(examples[0], text), _MOST_TRIED):
        if reading := _learn(proposal.selector(page), examples, describe):
            wrong = _wrong(reading, examples)
            attempts.append((len(wrong), len(attempts), reading, wrong))
            # No other proposal will have a value that is nowhere in the file.
            if all(
                key(value) not in text.whole and value not in page.html for _, value, _ in wrong
            ):
                break
    if not attempts:
        for name, value in examples[0].items():
            if key(value) not in text.whole:
                raise missing(name, value, page)
        raise ClusTexError(f"the example is on {page.name}, but nothing like it repeats there")
    *_, reading, wrong = min(attempts)
    for name, value, _ in wrong:
        if key(value) and (name not in reading.template.columns or key(value) not in text.whole):
            raise missing(name, value, page)
    notes = [f"{name} gives {found!r} for the example's {value!r}" for name, value, found in wrong]
    return reading, notes + reading.lost_rows()


def leave_out(template: Template, page: Page, unwanted: Set[int], wanted: Set[int]) -> int:
    """Teach a template to skip the records with `unwanted` tokens and no `wanted` ones.

    Returns how many stay: those that nothing tells from the others, or all if they are not the
    fewer, as where only a sample of the records was labelled.
    """
    rows: dict[bool, list[Record]] = {True: [], False: []}
    for record in apply_template(template, page).aligned.records:
        places = range(record.start, record.end)
        rows[wanted.isdisjoint(places) and not unwanted.isdisjoint(places)].append(record)
    if len(rows[True]) >= len(rows[False]):
        return len(rows[True])
    template.exclusions = template.exclusions or Exclusions()
    return template.exclusions.add(rows[True], rows[False], page)


def _learn(
    selector: Selector, examples: Sequence[ExampleRecord], describe: Describer
) -> Reading | None:
    page = describe.page
    template, records, skipped, headers = find_records(selector, page)
    found = list(zip(records_of(examples, records), examples, strict=True))
    if not (places := {number: own for number, own in reversed(found) if number is not None}):
        return None
    template.landmarks = landmarks_of(page, records, skipped)
    owners: Owners = {}
    for number, example in places.items():
        owners |= find_owners(example, records[number].values)
    _learn_values(template, records, owners, [records[number] for number in places])
    template.slots = learn_slots(records, describe)
    aligned = template.align(records, headers, describe)
    groups = _groups(aligned, owners, describe)
    for name in dict.fromkeys(chain(*examples)):
        known = {number: example[name] for number, example in places.items() if name in example}
        slots = [slot for group in groups if name in group.labels for slot in group.slots]
        offers = chain(_texts(name, known, slots, aligned), _others(name, aligned))
        if field := _best(offers, known, aligned):
            field = _most_varied(field, known, groups, aligned)
            template.fields = [*template.fields, _unbracketed(field, known, aligned)]
    if not template.texts:
        return None
    for own in template.texts:
        own.fill = aligned.fill(cell[0] for cell in own.cells(aligned))
        several = len(values := aligned.values(own.slots)) > len({value.record for value in values})
        for slot in own.slots if several else ():
            template.slots[slot].repeated = True
    template.exclusions = Exclusions()
    return read_values(template, records, skipped, headers, describe)


def _learn_values(
    template: Template, records: list[Record], owners: Owners, taught: list[Record]
) -> None:
    """Captions and joins as usual, except where an example says otherwise."""
    template.captions = _captions(records, owners, taught)
    template.captions.attach(records)
    for value in owners:  # a caption may have left its start
        owners[value] = owners[value][-len(key(value.text)) :]
    told: dict[str, bool] = {}
    for sort, pairs in boundaries.boundaries(taught).items():
        sides = [(owners[left][-1], owners[right][0]) for left, right in pairs]
        if any(map(any, sides)):
            told[boundaries.name_of(sort)] = all(left == right for left, right in sides)
    template.joins = told
    template.joins = {
        boundaries.name_of(sort): join for sort, join in template.join(records).items()
    }


def _captions(records: list[Record], owners: Owners, taught: list[Record]) -> Captions:
    """Without those that an example has as data, nor others in their place."""
    captions = learn_captions(records)
    confirmed, denied = set(), set()
    for record in taught:
        for value, own in zip(record.values, candidates(record.values), strict=True):
            if own and not owners[value][0]:
                confirmed |= {own[0], caption_key(own[1])}
            elif own:
                denied |= {own[0], caption_key(own[1])}
            elif owners[value][0]:
                denied.add(f"prefix {value.path.tags}")
    doubted = denied - confirmed
    found = (own for record in records for own in candidates(record.values) if own)
    denied |= {caption_key(own[1]) for own in found if own[0] in doubted} - confirmed
    return Captions(
        [text for text in captions.texts if text not in denied],
        [place for place in captions.places if place not in denied],
    )


def _groups(aligned: Aligned, owners: Owners, describe: Describer) -> list[Group]:
    """The slots, merged into fields. Each is labelled with those of the examples that it holds."""
    groups = slot_groups(aligned.filled)
    firsts: dict[frozenset[str], Group] = {}
    for group in groups:
        parts = (part for value in group.values for part in value.parts or (value,))
        names = frozenset(name for part in parts for name in owners.get(part, ()))
        group.labels = names - {""} or names
        if group.labels - {""}:
            firsts.setdefault(group.labels, group)
    told = [(firsts[group.labels], group) for group in groups if group.labels in firsts]
    return find_fields(merged(groups, told, chained=True), len(aligned.records), describe)


def _texts(name: str, known: dict[int, str], slots: list[int], aligned: Aligned) -> Iterator[Field]:
    """The ways to get a field from its slots."""
    if not slots:
        return
    whole = Group(slots, aligned.values(slots))
    listed = is_list(whole)
    cells = text_cells(whole.values, listed, aligned.page)
    sample = sample_of([cell[1] for cell in cells])
    yield Text(name, slots, [], listed)
    yield from (
        Text(name, slots, piece.cuts, listed)
        for piece in cut_up([Piece(whole, sample, done=listed)])
    )
    texts = {cell[0]: cell[1] for cell in text_cells(whole.values, False, aligned.page)}
    pairs = [(texts[number], wanted) for number, wanted in known.items() if number in texts]
    if pairs and (cuts := cuts_for(pairs, sample_of(list(texts.values())))):
        yield Text(name, slots, cuts)


def _others(name: str, aligned: Aligned) -> Iterator[Field]:
    slots = range(len(aligned.filled))
    yield from (Text(name, [slot]) for slot in slots)
    yield from (Heading(name, style) for style in aligned.headings)
    yield from (Link(name, [slot]) for slot in list(aligned.addresses.in_slot))
    yield from (Loose(name, *place) for place in list(aligned.addresses.loose))
    yield from (Attribute(name, place) for place in aligned.attributes)
    yield from (Uncut(name, [slot]) for slot in slots)
    for levels in range(1, 7):
        places = aligned.inherited(levels)
        varied = (place for place, cells in places.items() if cells[0][2] != cells[-1][2])
        yield from (Inherited(name, levels, place) for place in varied)


def _best(offers: Iterator[Field], known: dict[int, str], aligned: Aligned) -> Field | None:
    """The first field that gives the examples' values, or else the first that comes nearest."""
    best, most = None, 0.0
    for field in offers:
        cells = Column("", field.cells(aligned)).cells(len(aligned.records))
        score = sum(_agreement(cells[n], wanted, aligned.page) for n, wanted in known.items())
        if score > most:
            best, most = field, score
        if score == len(known):
            break
    return best


def _most_varied(
    field: Field, known: dict[int, str], groups: list[Group], aligned: Aligned
) -> Field:
    """Where an example has one text twice, it is wanted for the place that says much more."""

    def variety(field: Field) -> int:
        return len({cell[1] for cell in field.cells(aligned)})

    wanted = {(number, key(text)) for number, text in known.items()}
    for group in groups:
        found = {(value.record, key(value.text)) for value in group.values if value.record in known}
        other = Text(field.name, group.slots)
        if found == wanted and not any(group.labels) and variety(other) >= 2 * variety(field):
            field = other
    return field


def _unbracketed(field: Field, known: dict[int, str], aligned: Aligned) -> Field:
    """Brackets need not match, but those around a value go if the example has none."""
    number, wanted = next(iter(known.items()))
    found = next((cell[1] for cell in field.cells(aligned) if cell[0] == number), "")
    if isinstance(field, Text) and set("()[]").isdisjoint(wanted):
        field.cuts = [*field.cuts, *edge_cuts(found, wanted, "()[]")]
    return field


def _agreement(found: str | None, wanted: str, page: Page) -> float:
    if not found:
        return 0
    ours, theirs = key(found), key(wanted)
    if ours == theirs or found == page.resolve(wanted):
        return 1
    inside = ours and theirs and (ours in theirs or theirs in ours)
    return 0.5 * min(len(ours), len(theirs)) / max(len(ours), len(theirs)) if inside else 0


def _wrong(reading: Reading, examples: Sequence[ExampleRecord]) -> list[_Difference]:
    """The examples' values that the table does not give, each with what it gives."""
    aligned = reading.aligned
    size, page = len(aligned.records), aligned.page
    columns = {
        own.name: Column("", own.cells(aligned)).cells(size) for own in reading.template.fields
    }
    wrong = []
    for example, place in zip(examples, records_of(examples, aligned.records), strict=True):
        for name, wanted in example.items():
            found = columns[name][place] if name in columns and place is not None else None
            if _agreement(found, wanted, page) < 1:
                wrong.append((name, wanted, found))
    return wrong
