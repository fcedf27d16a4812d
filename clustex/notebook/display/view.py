"""What the two widgets share: a message line, and controls that follow a state."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Box, Button, HBox, VBox, Widget

from clustex.errors import ClusTexError
from clustex.notebook.display import fragments as f
from clustex.notebook.display.pane import Event, Pane
from clustex.page.collector import collector_paused


class View(VBox):
    """Subclasses pass each action through `acting`, and show their state in `draw`."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("clustex")
        self.message = Pane("message")
        self.refusal = ""  # of a name, if typing it was the last action
        self._drawing = False

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the state again, after Python has changed it."""
        self._drawing = True
        try:
            self.draw()
        finally:
            self._drawing = False

    def acting(self, action: Callable[[Any], object]) -> Callable[[Any], None]:
        """A handler that shows the text that the action returns, or its error."""

        @collector_paused()
        def handle(argument: Any) -> None:
            if self._drawing:  # a control is being set to the state, not by the user
                return
            # A name is sent on leaving its box, so the click that left it must not hide a refusal.
            is_name = isinstance(argument, Event) and isinstance(argument.value, str)
            faults, said = [self.refusal] if self.refusal and not is_name else [], None
            try:
                try:
                    said = action(argument)
                except ClusTexError as error:
                    faults.append(
                        f"{argument.key} was not renamed: {error}" if is_name else str(error)
                    )
                finally:
                    self.refusal = faults[-1] if is_name and faults else ""
                    self.refresh()
            except Exception as error:  # JupyterLab would only put it in a log that few open
                faults.append(f"Unexpected {error!r}")
                raise
            finally:
                notes = [f.paragraph(said)] if said and isinstance(said, str) else []
                self.message.markup = f.faults(faults) + f.join(notes)

        return handle

    def watch(self, control: Widget, action: Callable[[Any], object]) -> Any:
        """The control, with the action run on each new value."""
        control.observe(self.acting(lambda change: action(change.new)), "value")
        return control

    def button(self, caption: str, action: Callable[[], object]) -> Button:
        button = Button(description=caption)
        button.on_click(self.acting(lambda _: action()))
        return button


def bar(*controls: Widget) -> Box:
    return HBox(controls).add_class("clustex-bar")


def halves(left: list[Widget], right: list[Widget]) -> Box:
    """Side by side, or one above the other where the widget is narrow."""
    sides = [VBox(side).add_class("clustex-half") for side in (left, right)]
    return HBox(sides).add_class("clustex-halves")
