"""A wrapper that is taught by the reviewed records of a labelling session."""

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels
from clustex.evaluation.scoring import evaluate
from clustex.extraction.api import extract
from clustex.notebook.fragments import counted
from clustex.page.tree import Page


def export_wrapper(page: Page, labels: Labels, path: str) -> str:
    """Write the wrapper, and say how far it agrees with the labels."""
    examples = [record.values for record in labels.records if record.reviewed]
    if not examples:
        raise ClusTexError("a wrapper is learnt from the reviewed records, so review one first")
    result = extract(page, example=examples)
    result.wrapper.save(path)
    found, right, wanted = evaluate(result, labels).record_counts
    said = f"Here it finds {counted(found, 'record')}, and {right} of your {wanted} exactly."
    if lacking := [field for field in labels.fields if field not in result.records]:
        said += f" It lacks {', '.join(lacking)}: review a record that has each."
    return said
