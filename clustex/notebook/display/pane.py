"""The custom widgets that show markup made by this package, and report what is done to it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from anywidget import AnyWidget
from traitlets import Bool, Int, List, Unicode

_HERE = Path(__file__).parent


class Event(NamedTuple):
    """A use of an element that has `data-action` and `data-key`, or a key press."""

    key: str = ""
    value: Any = None  # an input's text or tick, or a form's texts by name
    shift: bool = False
    control: bool = False


Actions = Mapping[str, Callable[[Event], object]]


class Pane(AnyWidget):
    """A scrolling box. `markup` is trusted, so whoever builds it must escape all text."""

    _esm = (_HERE / "pane.js").read_text("utf-8")

    markup = Unicode().tag(sync=True)
    selected = List(Int()).tag(sync=True)  # tokens or rows to outline
    anchor = Int(-1).tag(sync=True)  # the token or row to keep in sight

    def __init__(self, role: str, actions: Actions | None = None) -> None:
        super().__init__()
        self._actions = actions or {}
        # The last two keep MathJax from reading the text between two prices as a formula.
        for name in ("clustex-pane", f"clustex-{role}", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        self.on_msg(self._receive)

    def _receive(self, _: object, content: dict[str, Any], buffers: object) -> None:
        before = self.markup
        _dispatch(self._actions, content)
        if isinstance(content.get("value"), str | bool) and self.markup == before:
            self.send("redraw")  # the edit was refused, so put the old value back


class Frame(AnyWidget):
    """Unseen. It styles the widget that it is in, and keeps its keys from the notebook.

    Its actions are "press", for a key, and "look", for when the user comes back to the widget.
    """

    _esm = (_HERE / "frame.js").read_text("utf-8")
    _css = (_HERE / "pane.css").read_text("utf-8")

    watchful = Bool().tag(sync=True)

    def __init__(self, actions: Actions | None = None) -> None:
        super().__init__(watchful="look" in (actions or {}))
        self.add_class("clustex-frame")
        self.on_msg(lambda _, content, buffers: _dispatch(actions or {}, content))


def _dispatch(actions: Actions, content: dict[str, Any]) -> None:
    details = dict(content)
    if action := actions.get(details.pop("action")):
        action(Event(**details))
