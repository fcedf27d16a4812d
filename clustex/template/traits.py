"""The traits by which a value is known: its markup, its neighbours and its text."""

import re
from collections.abc import Sequence

from clustex.page.tree import Page
from clustex.template.kinds import kind, shape, wording
from clustex.template.records import Value

TRAITS = (
    "style", "tags", "blocks", "classes", "first class", "ranks", "icon", "link", "caption",
    "gap", "path before", "path after", "text before", "text after",
    "kind", "shape", "wording", "first word", "last word", "unit", "length", "cluster",
)  # fmt: skip
_LINK_START = re.compile(r"(?:\w+://[^/]*)?[./]*([^\W\d]{0,12})")


class Describer:
    """Gives the traits of one page's values. The token's cluster is one if `clusters` are given."""

    def __init__(self, page: Page, clusters: Sequence[int] | None = None) -> None:
        self.page = page
        self.clusters = clusters

    def __call__(self, value: Value) -> tuple[str, ...]:
        if value.traits is None:
            value.traits = self._traits(value)
        return value.traits

    def _traits(self, value: Value) -> tuple[str, ...]:
        path, before, after = value.path, value.before, value.after
        node = self.page.tokens[value.start]
        masked = wording(value.text)
        link = node.parent if node.parent.tag == "a" else node.parent.parent
        address = _LINK_START.match(link.attribute("href")) if link.tag == "a" else None
        traits = (
            path.style,
            path.tags,
            path.blocks,
            " ".join(path.nearest_classes),
            "".join(path.nearest_classes[:1]),
            f"{node.parent.parent.rank} {node.parent.rank} {node.rank}",
            value.icon,
            address[1] if address else "",
            value.caption,
            f"{value.gap} {value.shared.depth}",
            before.path.style if before else "^",
            after.path.style if after else "$",
            before.text[-20:] if before else "^",
            after.text[:20] if after else "$",
            kind(value.text),
            shape(value.text),
            masked,
            masked.partition(" ")[0],
            wording(value.text.rpartition(" ")[2]),
            masked[:7] if value.text[0].isdigit() else "",
            str(len(value.text).bit_length()),
        )
        return traits if self.clusters is None else (*traits, str(self.clusters[value.start]))
