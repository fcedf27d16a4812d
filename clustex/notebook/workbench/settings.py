"""What can be set in the workbench, as options of extract() and as Python."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clustex.errors import ClusTexError
from clustex.notebook.subject import Subject
from clustex.notebook.workbench.column_edits import ColumnEdits
from clustex.page.features import Features
from clustex.page.presets import FEATURE_SETS

CLUSTERERS = ("AutoClass", "X-means", "k-means", "Gaussian mixture", "agglomerative", "HDBSCAN")
CHOICES = {"method": ("structure", "thesis"), "features": (*FEATURE_SETS,), "clusterer": CLUSTERERS}
NEED_COUNT = ("k-means", "Gaussian mixture", "agglomerative")
QUADRATIC = ("agglomerative", "HDBSCAN")


@dataclass(frozen=True)
class Settings:
    method: str = "structure"
    listing: int = 0  # 0 is the best, 1 the first alternative

    # For the thesis's method. None leaves the choice to it.
    features: str = "generic"
    regexes: Mapping[str, str] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    clusterer: str = "AutoClass"
    classes: int | None = None
    size: int | None = None
    pattern: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise ClusTexError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        for name, regex in self.regexes.items():
            try:
                re.compile(regex)
            except (re.error, OverflowError, RecursionError, TypeError) as error:
                raise ClusTexError(f"{name} is a bad regular expression: {error}") from None

    @property
    def offered(self) -> list[str | Mapping[str, str]]:
        """The features, with those that are switched off."""
        return [self.features, dict(self.regexes)] if self.regexes else [self.features]

    @property
    def alternative(self) -> int:
        """The listing in use. The choice waits while the thesis's method, with its one, is on."""
        return self.listing if self.method == "structure" else 0

    def options(self) -> dict[str, Any]:
        """The keyword arguments of extract()."""
        if self.method == "structure":
            return {}
        parts = [*self.offered, *(f"-{name}" for name in self.without)]
        features: Features = parts if len(parts) > 1 else self.features
        options = {"method": self.method, "features": features, "clusterer": self._model()}
        options |= {"pattern": self.pattern} if self.pattern else {"size": self.size}
        return {name: value for name, value in options.items() if value is not None}

    def _model(self) -> Any:
        from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
        from sklearn.mixture import GaussianMixture

        from clustex.clusterers.autoclass import AutoClass
        from clustex.clusterers.xmeans import XMeans

        count = self.classes
        makers: dict[str, Callable[[], Any]] = {
            "AutoClass": lambda: AutoClass(count) if count else None,
            "X-means": lambda: XMeans(min_clusters=count or 1, max_clusters=count or None),
            "k-means": lambda: KMeans(count),
            "Gaussian mixture": lambda: GaussianMixture(count),
            "agglomerative": lambda: AgglomerativeClustering(count),
            "HDBSCAN": lambda: HDBSCAN(copy=True),
        }
        return makers[self.clusterer]()


def script(subject: Subject, settings: Settings, edits: ColumnEdits) -> str:
    """Python that gives the same result and scores."""
    options = settings.options()
    lines = ["import clustex"]
    if model := options.get("clusterer"):
        home = type(model).__module__.split(".")
        module = "clustex" if home[0] == "clustex" else ".".join(home[:2])
        lines.append(f"from {module} import {type(model).__name__}")
    lines.append("")
    if subject.bundled:
        lines += [f"example = clustex.load_example({subject.bundled!r})", "page = example.page"]
    elif subject.source:
        lines.append(f"page = {subject.source!r}")
    else:
        lines.append("# page is what was given to explore()")
    arguments = ["page", *(f"{name}={value!r}" for name, value in options.items())]
    lines.append(f"result = clustex.extract({', '.join(arguments)})")
    if settings.alternative:
        lines.append(f"result = result.alternatives[{settings.alternative - 1}]")
    if edits.dropped:
        lines.append(f"result = result.drop({', '.join(map(repr, edits.dropped))})")
    if edits.renamed:
        lines.append(f"result = result.rename({edits.renamed!r})")
    if subject.truth is None:
        lines.append("result")
    elif subject.labels_code:
        lines.append(f"clustex.evaluate(result, {subject.labels_code})")
    else:
        lines.append("clustex.evaluate(result, labels)  # the labels given to explore()")
    return "\n".join(lines)
