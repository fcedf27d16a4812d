"""Turn HTML listings into tables and group product pages, with no training examples."""

from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError, NoListingError

if TYPE_CHECKING:
    from clustex.clusterers.autoclass import AutoClass as AutoClass
    from clustex.clusterers.xmeans import XMeans as XMeans
    from clustex.entities.api import group as group
    from clustex.entities.result import Groups as Groups
    from clustex.evaluation import runs as runs
    from clustex.evaluation.catalogue import catalogue as catalogue
    from clustex.evaluation.catalogue import load_detail_sites as load_detail_sites
    from clustex.evaluation.catalogue import (
        load_pages_without_listing as load_pages_without_listing,
    )
    from clustex.evaluation.catalogue import load_real_pages as load_real_pages
    from clustex.evaluation.comparison import compare as compare
    from clustex.evaluation.examples import Example as Example
    from clustex.evaluation.examples import load_example as load_example
    from clustex.evaluation.examples import load_examples as load_examples
    from clustex.evaluation.grouping import score_groups as score_groups
    from clustex.evaluation.labels import Labels as Labels
    from clustex.evaluation.products import load_products as load_products
    from clustex.evaluation.reproduction import reproduce as reproduce
    from clustex.evaluation.results_table import ResultsTable as ResultsTable
    from clustex.evaluation.scoring import evaluate as evaluate
    from clustex.evaluation.significance import differences as differences
    from clustex.evaluation.significance import summarise as summarise
    from clustex.evaluation.vints import load_vints as load_vints
    from clustex.evaluation.vints import overlap_f1 as overlap_f1
    from clustex.evaluation.wien import load_wien as load_wien
    from clustex.extraction.api import extract as extract
    from clustex.extraction.result import Extraction as Extraction
    from clustex.extraction.wrapper import Wrapper as Wrapper
    from clustex.notebook.labelling.labeller import label as label
    from clustex.notebook.plots import plot_clusters as plot_clusters
    from clustex.notebook.plots import plot_comparison as plot_comparison
    from clustex.notebook.plots import plot_differences as plot_differences
    from clustex.notebook.plots import plot_fields as plot_fields
    from clustex.notebook.plots import plot_patterns as plot_patterns
    from clustex.notebook.plots import plot_reproduction as plot_reproduction
    from clustex.notebook.plots import plot_scores as plot_scores
    from clustex.notebook.workbench.explorer import explore as explore
    from clustex.page.features import Batched as Batched
    from clustex.page.features import feature_matrix as feature_matrix
    from clustex.page.language import embedding as embedding
    from clustex.page.language import part_of_speech as part_of_speech
    from clustex.page.source import parse as parse
    from clustex.table.listing import Column as Column
    from clustex.table.listing import Listing as Listing

# Loaded on first use, so that a command pays only for the libraries it needs.
_NAMES = {
    "clusterers.autoclass": "AutoClass",
    "clusterers.xmeans": "XMeans",
    "entities.api": "group",
    "entities.result": "Groups",
    "evaluation": "runs",
    "evaluation.catalogue": """catalogue load_detail_sites load_pages_without_listing
        load_real_pages""",
    "evaluation.comparison": "compare",
    "evaluation.examples": "Example load_example load_examples",
    "evaluation.grouping": "score_groups",
    "evaluation.labels": "Labels",
    "evaluation.products": "load_products",
    "evaluation.reproduction": "reproduce",
    "evaluation.results_table": "ResultsTable",
    "evaluation.scoring": "evaluate",
    "evaluation.significance": "differences summarise",
    "evaluation.vints": "load_vints overlap_f1",
    "evaluation.wien": "load_wien",
    "extraction.api": "extract",
    "extraction.result": "Extraction",
    "extraction.wrapper": "Wrapper",
    "notebook.workbench.explorer": "explore",
    "notebook.labelling.labeller": "label",
    "notebook.plots": """plot_clusters plot_comparison plot_differences plot_fields
        plot_patterns plot_reproduction plot_scores""",
    "page.features": "Batched feature_matrix",
    "page.language": "embedding part_of_speech",
    "page.source": "parse",
    "table.listing": "Column Listing",
}
_HOMES = {name: f"clustex.{home}" for home, names in _NAMES.items() for name in names.split()}

__all__ = ["ClusTexError", "NoListingError"]
__all__.extend(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustex' has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
