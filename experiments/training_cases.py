"""The labelled cases that each of the default method's judgements is fitted on.

Each function runs the method's own earlier stages on a page, and yields (features, label).
"""

import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cache
from statistics import fmean

import numpy as np
from labelled_pages import NONE, squeeze

from clustex.structure import choose, cutting, merging, naming, roles
from clustex.structure.clusters import Tokens
from clustex.structure.learn import draft_columns, find_records, learn_values
from clustex.structure.pages import page_records
from clustex.structure.propose import propose
from clustex.structure.slots import learn_slots
from clustex.template import boundaries, membership
from clustex.template.alignment import Slot, block_of, evidence
from clustex.template.captions import learn_captions
from clustex.template.fields import text_cells
from clustex.template.traits import TRAITS, Describer


def credits(spans, labelled):
    """For each span of tokens, how fully it holds one labelled record and none of another."""
    gold = labelled.spans
    starts = [start for start, _ in gold]
    found = []
    for start, end in spans:
        inside = gold[max(bisect_left(starts, start) - 1, 0) : bisect_left(starts, end)][:4]
        shares = [(min(end, b) - max(start, a)) / (b - a) for a, b in inside if b > start]
        found.append(0 if len(shares) != 1 else 1 if shares[0] == 1 else 0.6 * shares[0] ** 2)
    return found


def record_f(spans, labelled, beta=1):
    return (
        (1 + beta**2)
        * sum(credits(spans, labelled))
        / (len(spans) + beta**2 * len(labelled.spans) or 1)
    )


def spans_of(proposal):
    return [(record[0].start, record[-1].end) for record in proposal.records]


@cache
def best_proposals(labelled):
    """The proposals that hold nearly all the labelled records, most exact first."""
    proposals = propose(labelled.page, Tokens(labelled.page))
    scores = [record_f(spans_of(proposal), labelled, 2) for proposal in proposals]
    order = sorted(range(len(scores)), key=lambda n: (-round(scores[n], 3), n))
    return [proposals[n] for n in order if scores[n] > max(0.5, 0.8 * max(scores))]


def with_found_records(labelled, texts):
    """A page labelled only with its records' texts, with those placed by the best proposal."""
    page = labelled.page

    def words(text):
        return set(re.findall(r"[a-z0-9]+", text.lower()))

    gold = [words(re.sub(r"\S*[/?=&]\S*", " ", text)) or words(text) for text in texts]
    best, best_score = [], 0.7
    for proposal in propose(page, Tokens(page)):
        left, matched, held = list(gold), [], 0
        for start, end in spans_of(proposal)[:300]:
            own = words(page.text(start, end))
            shares = [len(own & wanted) / (len(wanted) or 1) for wanted in left]
            if max(shares, default=0) >= 0.5:
                held += 0.8 + 0.2 * max(shares)
                left.pop(shares.index(max(shares)))
                matched.append((start, end))
        if (score := 5 * held / (len(proposal.records) + 4 * len(gold))) > best_score:
            best, best_score = matched, score
    for number, (start, end) in enumerate(best):
        labelled.record[labelled.offsets[start] : labelled.offsets[end]] = number
    return labelled if best else None


def membership_cases(labelled, rng):
    page = labelled.page
    for proposal in best_proposals(labelled)[:3]:
        template = find_records(proposal.selector(page), page, sifted=False)[0]
        records = [r for r in template.read(template.selector.select(page), page)[0] if r.values]
        right = [credit > 0 for credit in credits([(r.start, r.end) for r in records], labelled)]
        goods = [n for n, good in enumerate(right) if good]
        for size in (len(goods), 3, 8):
            if not 2 <= size <= len(goods):
                continue
            start = rng.randrange(len(goods) - size + 1)
            window = set(goods[start : start + size])
            bads = [n for n, good in enumerate(right) if not good]
            own = sorted(
                window.union(bads if size == len(goods) else rng.sample(bads, min(len(bads), 2)))
            )
            outline = membership.outline_of([records[n] for n in own], page)
            # A wrapper judges records by an outline that they had no part in.
            judged = own if size < 8 else range(len(records))
            shapes, places = membership.cases([records[n] for n in judged], outline, page)
            counts = Counter(zip(places, (right[n] for n in judged), strict=True))
            for (place, label), count in counts.items():
                yield shapes[place], label, count**0.5 / len(judged) ** 0.5


def true_records(labelled, size=None, rng=None):
    """A template and the labelled records as tokens, or `size` neighbouring ones."""
    page = labelled.page
    if page.is_of_many:
        template, records = page_records(page)
        headers = []
    else:
        if not (best := best_proposals(labelled)):
            return None, [], []
        template, records, _, headers = find_records(best[0].selector(page), page, sifted=False)
        right = credits([(record.start, record.end) for record in records], labelled)
        records = [record for record, credit in zip(records, right, strict=True) if credit]
    size = min(size or 100, len(records))
    start = rng.randrange(len(records) - size + 1)
    return template, records[start : start + size] if size > 1 else [], headers


def main_field(value, labelled):
    own = labelled.fields_of(value.text, value.start, value.end)
    return Counter(own).most_common(1)[0][0]


def boundary_cases(labelled, rng, size):
    _, records, _ = true_records(labelled, size, rng)
    if not records:
        return
    learn_captions(records).attach(records)
    found = boundaries.boundaries(records)
    shares = {}
    for sort, pairs in found.items():
        sides = [
            (
                labelled.fields_of(a.text, a.start, a.end)[-1],
                labelled.fields_of(b.text, b.start, b.end)[0],
            )
            for a, b in pairs[:30]
        ]
        if known := [left == right for left, right in sides if max(left, right) != NONE]:
            shares[sort] = fmean(known), len({b.record for _, b in pairs}) / len(records)
    cases = boundaries.features(list(shares), found, records)
    for case, (share, reach) in zip(cases, shares.values(), strict=True):
        if boundaries.evident(case) is not None:
            continue
        # What every record has alike can be left apart, for alignment to see and merging to mend.
        steady = case["like boundaries' steadiness"] > 0.75 and case["like boundaries' count"] < 3.5
        yield from _costed(
            case,
            share,
            0.1 + reach,
            0.4 if steady and case["gap"] and case["punctuation"] >= 0 else 1,
        )


def _costed(case, share, weight, if_yes=1, if_no=1):
    """A case whose two kinds of error cost differently."""
    yield case, 1, weight * share * if_yes
    yield case, 0, weight * (1 - share) * if_no


def _clusters(labelled, rng, share):
    """The page's own clusters, or for a share of pages some such as a user's features might give:
    mostly the fields, with some confusion."""
    if labelled.clusters is not None or rng.random() >= share:
        return labelled.clusters
    fields = labelled.field[labelled.offsets[:-1]].tolist()
    noise = rng.choice([0, 0.02, 0.1, 0.3])
    joint = {field: rng.choice([field, field, field, 0]) for field in sorted(set(fields))}
    return [rng.randrange(20, 24) if rng.random() < noise else joint[field] for field in fields]


def alignment_cases(labelled, rng, size):
    template, records, _ = true_records(labelled, size, rng)
    if not records:
        return
    template.captions = learn_captions(records)
    template.make_values(records)
    describe = Describer(labelled.page, _clusters(labelled, rng, 0.3))
    slots = defaultdict(list)
    values = [(value, main_field(value, labelled)) for record in records for value in record.values]
    for value, own in values:
        if own != NONE:
            slots[block_of(value), own].append(value)
    # The aligner is asked only where a record lacks some of a block's values, or styles them anew.
    rows = defaultdict(lambda: defaultdict(list))
    for value, _ in values:
        rows[block_of(value)][value.record].append(value.path)
    fullest = {block: max(own.values(), key=len) for block, own in rows.items()}
    odd = {v for v, _ in values if rows[block_of(v)][v.record] != fullest[block_of(v)]}
    asked = [entry for entry in values if entry[0] in odd or rng.random() < 0.1]
    cases = []
    for value, own in rng.sample(asked, min(len(asked), 40)):
        for (block, wanted), members in slots.items():
            others = [member for member in members if member.record != value.record]
            if rng.random() < 0.5:  # slots start from the fullest records
                others = [member for member in others if member not in odd] or others
            rivals = block == block_of(value) or wanted == own or rng.random() < 0.5 / len(slots)
            if others and rivals and len(members) <= len({member.record for member in members}):
                slot = Slot.like(
                    rng.sample(others, min(len(others), rng.choice([1, 3, 10, 32]))), describe
                )
                row = []
                for name, form in zip(TRAITS, describe(value), strict=False):
                    shares, surprise = evidence(slot.profile[name], slot.size)
                    row += [shares[form], 1, 0] if form in shares else [0, 0, surprise]
                cases.append((row + [0] * (3 * len(TRAITS) - len(row)), wanted == own, 1.0))
    yield from cases


def merging_cases(labelled, rng, size):
    template, records, headers = true_records(labelled, size, rng)
    if not records:
        return
    template.captions = learn_captions(records)
    if rng.random() < 0.3:  # joins that are missed leave more for this judgement to mend
        template.joins = None
    template.make_values(records)
    describe = Describer(labelled.page, _clusters(labelled, rng, 0.15))
    template.slots = learn_slots(records, describe)
    filled = template.align(records, headers, describe).filled
    groups = merging.slot_groups(filled)
    changed = set(groups)
    for _ in range(3):
        fields = {g: merging.shares_of(main_field(v, labelled) for v in g.sample) for g in groups}
        pairs = [
            (a, b)
            for a, b in merging.candidates(groups)
            if not changed.isdisjoint((a, b))
            and min(fields[a].get(NONE, 0), fields[b].get(NONE, 0)) < 0.5
        ]
        same = [
            sum(s * fields[b].get(f, 0) for f, s in fields[a].items() if f != NONE)
            for a, b in pairs
        ]
        cases = merging.features(groups, pairs, len(records), describe)
        for case, share, (a, b) in zip(cases, same, pairs, strict=True):
            reach = min(len(a.records), len(b.records)) / len(records)
            # A field in two columns is a nuisance; two fields in one column are wrong.
            pieces = sum(own.get(max(fields[a], key=fields[a].get), 0) for own in fields.values())
            harm = 1 if pieces > 3 else 0.3 if case["first with second"] else 0.6
            yield from _costed(case, share, (0.2 + reach) * min(1, 60 / len(pairs)), harm)
        joined = merging.merged(
            groups, [p for p, s in zip(pairs, same, strict=True) if s > 0.6 and rng.random() < 0.7]
        )
        changed, groups = set(joined) - set(groups), joined


def _learnt(labelled, rng, size):
    template, records, headers = true_records(labelled, size, rng)
    if not records:
        return None, None, None
    describe = Describer(labelled.page)
    return template, learn_values(template, records, headers, describe), describe


def cutting_cases(labelled, rng, size):
    template, aligned, describe = _learnt(labelled, rng, size)
    if not aligned:
        return
    groups = merging.find_fields(
        merging.slot_groups(aligned.filled), len(aligned.records), describe
    )
    cells = {g: cutting.sample_of(text_cells(g.values, False, labelled.page)) for g in groups}
    pieces = [
        cutting.Piece(
            g, [cell[1] for cell in cells[g]], titled=bool(template.titles and g.path.cell)
        )
        for g in groups
    ]
    count = len(pieces)
    while pieces:
        piece, best = pieces.pop(), (0.7, None)
        for offer in cutting.candidates(piece) if len(piece.cuts) < 5 else ():
            if verdicts := [
                v for v in _cut_verdicts(offer, cells[piece.group], labelled) if v is not None
            ]:
                case = cutting.features(offer, count)
                mild = not case["word"] and case["share with it"] > 0.9 and not case["juncture"]
                yield from _costed(case, fmean(verdicts), 1.0, if_no=0.4 if mild else 1)
                best = max(best, (fmean(verdicts), offer), key=lambda entry: entry[0])
        if best[1]:
            pieces += cutting.divided(best[1])
            count += best[1].where in ("first", "last")


def _cut_verdicts(offer, cells, labelled):
    """For each text: whether the labels have a field end at the separator, if they say."""
    for text, span, (_, _, start, end) in zip(offer.piece.texts, offer.spans, cells, strict=True):
        at = labelled.text.find(squeeze(text), labelled.offsets[start], labelled.offsets[end])
        if not span or at < 0:
            continue
        own = labelled.field[at : at + len(squeeze(text))].tolist()
        letters = [
            (n, f) for n, (f, c) in enumerate(zip(own, squeeze(text), strict=True)) if c.isalnum()
        ]
        first, last = (len(squeeze(text[:edge])) for edge in span)
        before = [f for n, f in letters if n < first] or [
            own[0] if offer.where == "start" else NONE
        ]
        after = [f for n, f in letters if n >= last] or [own[-1] if offer.where == "end" else NONE]
        yield None if max(before[-1], after[0]) == NONE else before[-1] != after[0]


def labelled_drafts(labelled, rng, size):
    """The columns before they are judged, each with the field that it is all or part of."""
    template, aligned, describe = _learnt(labelled, rng, size)
    drafts = draft_columns(template, aligned, describe, []) if aligned else []
    fields = [
        Counter(f for cell in draft.cells[:20] for f in labelled.fields_of(*cell[1:])).most_common(
            1
        )[0][0]
        for draft in drafts
    ]
    return dict(zip(drafts, fields, strict=True)), aligned


def role_cases(labelled, rng, size):
    fields, aligned = labelled_drafts(labelled, rng, size)
    varied = Counter(own for draft, own in fields.items() if not draft.is_constant)
    for draft, case in (
        roles.doubtful(list(fields), len(aligned.records), labelled.page) if fields else ()
    ):
        own = fields[draft]
        # A constant beside a varied column of the same field is that field's caption or unit.
        if own == NONE or not (draft.is_constant and varied[own] and case["fill"] > 0.9):
            yield case, own != NONE, 0.3 if labelled.page.is_of_many else 1.0


def naming_cases(labelled, rng):
    """The features of each column that is most of a labelled field, and that field's name."""
    fields, _ = labelled_drafts(labelled, rng, None)
    drafts = [draft for draft, own in fields.items() if own != NONE or not draft.is_constant]
    for own, name in enumerate(labelled.names):
        if parts := [draft for draft in drafts if fields[draft] == own]:
            draft = max(parts, key=lambda draft: sum(map(len, draft.texts.values())))
            yield naming.features(draft, drafts), name


def choice_cases(labelled, rng):
    page = labelled.page
    tokens = Tokens(page)
    if not (proposals := propose(page, tokens)):
        return
    proposals, found = choose.features(proposals, page, tokens)
    scores = [record_f(spans_of(proposal), labelled, 2) for proposal in proposals]
    for number, proposal in enumerate(proposals):
        if scores[number] > 0.4:
            records = find_records(proposal.selector(page), page)[1]
            scores[number] = record_f([(record.start, record.end) for record in records], labelled)
    if max(scores) > 0.5:
        for number, score in enumerate(scores):
            is_rival = score > 0.05 or found["share of the best strength"][number] > 0.3
            if is_rival or rng.random() < 0.25:
                case = {name: values[number] for name, values in found.items()}
                yield case, (score / max(scores)) ** 6, 1.0 if is_rival else 2.0


def listing_cases(labelled, rng):
    """The likeliest proposals of a page: is each a listing that the page is there to show?"""
    page = labelled.page
    tokens = Tokens(page)
    if proposals := propose(page, tokens):
        proposals, found = choose.features(proposals, page, tokens)
        for rank, number in enumerate(
            np.argsort(-choose.log_odds(choose.is_best, found), kind="stable")[:2]
        ):
            right = record_f(spans_of(proposals[number]), labelled) > 0.5
            if right or not labelled.spans:
                yield (
                    {name: values[number] for name, values in found.items()},
                    right,
                    0.3 if rank else 1.0,
                )


def seeded(labelled, purpose):
    return random.Random(f"{labelled.name} {purpose}")
