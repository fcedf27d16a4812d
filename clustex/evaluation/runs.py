"""The runs of the published comparisons. Add to one with `|`, and give it to compare()."""

from collections.abc import Iterable
from functools import partial
from math import log

from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.mixture import GaussianMixture

from clustex.clusterers.autoclass import AutoClass
from clustex.clusterers.xmeans import XMeans
from clustex.evaluation.baselines import DistinctRows, largest_table
from clustex.evaluation.comparison import Options, Run
from clustex.evaluation.examples import Example
from clustex.page.features import Feature, Features, select_features
from clustex.page.language import embedding, part_of_speech


def class_count(example: Example) -> int:
    """What a "told" clusterer is told: a class for each labelled field, and one for the rest."""
    return len(example.labels.fields) + 1


def _domain(example: Example) -> list[str]:
    """The domain's combined attributes; common formats stand in where it has no preset."""
    return ["formats"] if example.features == "generic" else [example.features, "-generic"]


def _tolerating(changes: int, example: Example) -> Options:
    return {**example.hints, "tolerance": min(changes, example.hints["size"] - 1)}


def _without(feature: str, example: Example) -> Options | None:
    if feature not in select_features(example.features):
        return None
    return {"features": [example.features, f"-{feature}"]}


METHODS: dict[str, Run] = {
    "automatic": {},
    "hinted": lambda example: example.hints,
    "default": {"method": "structure"},
}

BASELINES: dict[str, Run] = {
    "pandas.read_html": largest_table,
    "distinct rows": {"clusterer": DistinctRows()},
}

CLUSTERERS: dict[str, Run] = {
    "AutoClass": {},
    "X-means": {"clusterer": XMeans(random_state=None)},
    "HDBSCAN": {"clusterer": HDBSCAN(copy=True)},
    "k-means (told)": lambda e: {"clusterer": KMeans(class_count(e))},
    "Gaussian mixture (told)": lambda e: {"clusterer": GaussianMixture(class_count(e))},
    "agglomerative (told)": lambda e: {"clusterer": AgglomerativeClustering(class_count(e))},
    "distinct rows": BASELINES["distinct rows"],
}

FEATURES: dict[str, Run] = {
    "HTML only": {"features": "html"},
    "orthographic only": {"features": "orthographic"},
    "domain only": lambda example: {"features": _domain(example)},
    "HTML + orthographic": {"features": "generic"},
    "HTML + domain": lambda example: {"features": [*_domain(example), "html"]},
    "all": lambda example: {"features": [*_domain(example), "generic"]},
    "Table 4.1": {"features": "table_4_1"},
}

# All but the first need the extra clustex[language].
_ADDITIONS: dict[str, Feature] = {
    "length": lambda token: log(len(token)),
    "part of speech": part_of_speech,
    "embedding, 4 components": embedding(4),
    "embedding, whole": embedding(None),
}
_WITH_ADDITIONS: dict[str, Features] = {
    "generic": "generic",
    **{f"+ {name}": ["generic", {name: feature}] for name, feature in _ADDITIONS.items()},
}
LANGUAGE: dict[str, Run] = {name: {"features": f} for name, f in _WITH_ADDITIONS.items()}

# The default method takes the clusters of features as further evidence.
DEFAULT_WITH_FEATURES: dict[str, Run] = {
    "default": METHODS["default"],
    **{
        name: {"method": "structure", "features": features, "clusterer": AutoClass()}
        for name, features in _WITH_ADDITIONS.items()
        if name != "+ embedding, whole"
    },
}

# With the hinted size, since a tolerance must stay under it.
TOLERANCES: dict[str, Run] = {
    **{f"tolerance {changes}": partial(_tolerating, changes) for changes in range(4)},
    "tolerance log2 k": METHODS["hinted"],
}

THRESHOLDS: dict[str, Run] = {
    f"threshold {share}": {"threshold": share} for share in (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
}


def leave_one_out(pages: Iterable[Example]) -> dict[str, Run]:
    """The whole preset, and a run without each feature, for the pages whose preset has it."""
    features = dict.fromkeys(name for page in pages for name in select_features(page.features))
    return {"whole preset": {}, **{f"without {f}": partial(_without, f) for f in features}}
