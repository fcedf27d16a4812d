"""The one custom widget: it shows markup made by this package, and reports what is done to it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from anywidget import AnyWidget
from traitlets import Int, List, Unicode

_HERE = Path(__file__).parent


class Event(NamedTuple):
    """A use of an element that has `data-action` and `data-key`, or a key press."""

    key: str = ""
    value: Any = None  # an input's text or tick, or a form's texts by name
    shift: bool = False
    control: bool = False


class Pane(AnyWidget):
    """A scrolling box. `markup` is trusted, so whoever builds it must escape all text."""

    _esm = (_HERE / "pane.js").read_text("utf-8")
    _css = (_HERE / "pane.css").read_text("utf-8")

    markup = Unicode().tag(sync=True)
    selected = List(Int()).tag(sync=True)  # tokens or rows to outline
    anchor = Int(-1).tag(sync=True)  # the token or row to keep in sight

    def __init__(
        self, role: str, actions: Mapping[str, Callable[[Event], object]] | None = None
    ) -> None:
        super().__init__()
        self._actions = actions or {}
        # The last two keep MathJax from reading the text between two prices as a formula.
        for name in ("clustex-pane", f"clustex-{role}", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        self.on_msg(self._receive)

    def _receive(self, _: object, content: dict[str, Any], buffers: object) -> None:
        details = dict(content)
        if action := self._actions.get(details.pop("action")):
            before, event = self.markup, Event(**details)
            action(event)
            if isinstance(event.value, str | bool) and self.markup == before:
                self.send("redraw")  # the edit was refused, so put the old value back
