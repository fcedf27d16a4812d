"""In a checkout, points `files("clustex.data")` at the top-level folder `data/`.

Once installed, that folder is a package of this name, which takes precedence over this file.
"""

from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path

_PACKAGE = str(Path(__file__).parents[1] / "data" / "__init__.py")
__spec__ = ModuleSpec(__name__, SourceFileLoader(__name__, _PACKAGE), is_package=True)
