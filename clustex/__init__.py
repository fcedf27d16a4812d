"""Turn HTML listings into tables and group product pages, with no training examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError, NoListingError

if TYPE_CHECKING:
    from clustex.clusterers.autoclass import AutoClass as AutoClass
    from clustex.clusterers.xmeans import XMeans as XMeans
    from clustex.entities.api import group as group
    from clustex.entities.result import Groups as Groups
    from clustex.evaluation.comparison import compare as compare
    from clustex.evaluation.examples import Example as Example
    from clustex.evaluation.examples import load_example as load_example
    from clustex.evaluation.examples import load_examples as load_examples
    from clustex.evaluation.grouping import score_groups as score_groups
    from clustex.evaluation.labels import Labels as Labels
    from clustex.evaluation.reproduction import reproduce as reproduce
    from clustex.evaluation.results_table import ResultsTable as ResultsTable
    from clustex.evaluation.scoring import evaluate as evaluate
    from clustex.extraction.api import extract as extract
    from clustex.extraction.result import Extraction as Extraction
    from clustex.extraction.wrapper import Wrapper as Wrapper
    from clustex.notebook.explorer import explore as explore
    from clustex.notebook.labeller import label as label
    from clustex.page.features import Batched as Batched
    from clustex.page.source import parse as parse

# Loaded on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "AutoClass": "clusterers.autoclass",
    "Batched": "page.features",
    "Example": "evaluation.examples",
    "Extraction": "extraction.result",
    "Groups": "entities.result",
    "Labels": "evaluation.labels",
    "ResultsTable": "evaluation.results_table",
    "Wrapper": "extraction.wrapper",
    "XMeans": "clusterers.xmeans",
    "compare": "evaluation.comparison",
    "evaluate": "evaluation.scoring",
    "explore": "notebook.explorer",
    "extract": "extraction.api",
    "group": "entities.api",
    "label": "notebook.labeller",
    "load_example": "evaluation.examples",
    "load_examples": "evaluation.examples",
    "parse": "page.source",
    "reproduce": "evaluation.reproduction",
    "score_groups": "evaluation.grouping",
}

__all__ = ["ClusTexError", "NoListingError"]
__all__.extend(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustex' has no attribute {name!r}")
    return getattr(import_module(f"clustex.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
