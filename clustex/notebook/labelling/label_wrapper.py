"""A wrapper that is taught by a labelling session: its reviewed records, and those deleted."""

import warnings

from clustex.errors import ClusTexError
from clustex.evaluation.scoring import evaluate
from clustex.extraction.api import extract
from clustex.notebook.display.fragments import counted
from clustex.notebook.labelling.label_file import LabelFile
from clustex.structure.teaching import leave_out


def export_wrapper(file: LabelFile, path: str) -> str:
    """Write the wrapper, and say how far it agrees with the labels."""
    page, labels = file.subject.page, file.labels
    examples = [record.values for record in labels.records if record.reviewed]
    if not examples:
        raise ClusTexError("a wrapper is learnt from the reviewed records, so review one first")
    result = extract(page, example=examples)
    kept = {span.place for own in file.session.step.own for span in own}
    stay = leave_out(result.rule, page, file.guessed_places() - kept, kept)
    result.wrapper.save(path)
    with warnings.catch_warnings(action="ignore"):  # of the rows that were to be left out
        found, right, wanted = evaluate(result.wrapper.apply(page), labels).record_counts
    said = f"Here it finds {counted(found, 'record')}, and {right} of your {wanted} exactly."
    if lacking := [field for field in labels.fields if field not in result.records]:
        said += f" It lacks {', '.join(lacking)}: review a record that has each."
    if stay:
        said += f" It keeps {counted(stay, 'deleted record')}: too many, or too like the rest."
    return said
