"""The markup of the labelling widget's panels."""

from collections import Counter

from markupsafe import Markup

from clustex.notebook.display import fragments as f
from clustex.notebook.labelling.label_file import LabelFile
from clustex.notebook.labelling.offers import Offer
from clustex.notebook.labelling.step import Step
from clustex.notebook.values import Cell, cell_text

ROWS = 250  # listed at a time


def fields_panel(step: Step) -> Markup:
    filled = Counter(field for row in step.rows for field in row.cells)
    rows = (
        f.row(
            f.button(f"Assign ({colour + 1})" if colour < 9 else "Assign", "assign", name, colour),
            f.button("As heading", "heading", name, colour, "For all the records below"),
            f.entry(name, "name", name),
            filled[name],
            f.button("Drop", "drop", name),
        )
        for colour, name in enumerate(step.fields)
    )
    table = f.grid(["selection", "", "field", "records", ""], rows)
    return table + f.form("add", "Add field", name="name of a new field")


def records_panel(step: Step, first: int) -> Markup:
    rows = (
        f.row(
            f.entry(row.reviewed, "review", number),
            number + 1,
            *(_cell(row.cells.get(name, ())) for name in step.fields),
            action="row",
            key=number,
        )
        for number, row in enumerate(step.rows[first : first + ROWS], first)
    )
    heads = (f.ink(name, colour) for colour, name in enumerate(step.fields))
    return f.grid(["✓", "", *heads], rows)


def pager(size: int, first: int) -> Markup:
    if size <= ROWS:
        return Markup()
    back = f.button("Previous", "turn", -ROWS, repeats=True)
    on = f.button("Next", "turn", ROWS, repeats=True)
    return f.join([back, on, f"{first + 1:,} to {min(first + ROWS, size):,} of {size:,}"], " ")


def offer_panel(offer: Offer | None) -> Markup:
    if offer is None:
        return Markup()
    caption = f"{offer.verb} {f.counted(len(offer.examples), offer.noun)} (e)"
    examples = " · ".join(f.clip(example, 28) for example in offer.examples[:3])
    button = f.button(caption, "press", "e", tip="Make the same correction there")
    return f.join([button, f.styled(examples, "quiet")], " ")


def status(file: LabelFile) -> Markup:
    rows = file.session.rows
    progress = f"{sum(row.reviewed for row in rows)} of {f.counted(len(rows), 'record')} reviewed."
    kept, fault = "", file.failure
    if file.saved:
        kept = f"Saved in {file.path.name}."
    elif mishap := file.mishap:
        fault = fault or f"Not saved: {mishap}. Press Save to keep what is shown here."
    elif not rows and not fault:
        kept = "No listing was found. Add a field, click a token and assign it."
    elif not fault:
        kept = "This is the extractor's guess. Each edit is saved as you make it."
    return f.paragraph(f.bold(progress), " ", kept) + f.faults(filter(None, [fault, *file.notices]))


def _cell(cell: Cell) -> object:
    text = f.clip(cell_text(cell), 28)
    return (
        text
        if all(value.spans for value in cell)
        else f.styled(text, "lost", "Not in the page's text")
    )
