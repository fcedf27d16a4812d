"""A row of controls that write files, and replace one only when told to."""

import os
from collections.abc import Callable

from ipywidgets import Button, Checkbox, Text

from clustex.errors import ClusTexError
from clustex.notebook.display.view import View, bar


class Exports:
    """`bar` has a file name box and a button for each kind of file that was added."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.overwrite = Checkbox(description="Overwrite", indent=False)
        self.bar = bar(self.overwrite)
        self.files: dict[str, Text] = {}
        self.buttons: dict[str, Button] = {}

    def add(self, kind: str, name: str, write: Callable[[str], object]) -> None:
        # Sent only on leaving the box, the name cannot arrive after the click that follows it.
        box = Text(name, description=f"{kind.capitalize()} file", continuous_update=False)
        button = self._view.button(f"Export {kind}", lambda: self._export(box.value.strip(), write))
        self.files[kind], self.buttons[kind] = box.add_class("clustex-file"), button
        self.bar.children = [*self.bar.children[:-1], bar(box, button), self.overwrite]

    def _export(self, path: str, write: Callable[[str], object]) -> str:
        if self._view.refusal:
            raise ClusTexError("nothing was written; correct the name, or export again without it")
        if not path:
            raise ClusTexError("type a file name first")
        if os.path.lexists(os.path.expanduser(path)) and not self.overwrite.value:
            raise ClusTexError(f"{path} exists; choose another name, or tick Overwrite")
        said = write(path)
        self.overwrite.value = False
        return f"Wrote {path}. {said or ''}".strip()
