"""Files that others published: fetched once from a pinned commit, and checked."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote

from clustex.errors import ClusTexError
from clustex.evaluation.examples import DATA
from clustex.table.files import replacing

HOST = "https://raw.githubusercontent.com"

Folder: TypeAlias = str | os.PathLike[str] | None


def cache_folder() -> Path:
    """Where downloads are kept: $CLUSTEX_DATA, or else the system's folder for caches."""
    import pooch

    return Path(os.environ.get("CLUSTEX_DATA") or pooch.os_cache("clustex")).expanduser()


def fetch(source: dict[str, Any], name: str, shelf: str, folder: Folder = None) -> Path:
    """The file `name` in `folder`, or else on this shelf of the cache, downloaded if need be.

    `source` has its `repository`, `commit`, `path` and `sha256`. If only a part of the file is
    used, `excerpt` is the checksum of a copy that holds just that part.
    """
    path = (cache_folder() / shelf if folder is None else Path(folder).expanduser()) / name
    if folder is None and not path.exists():
        _download(source, path)
    try:
        checksum = sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise ClusTexError(f"cannot read {path}: {error.strerror}") from None
    if checksum not in (source["sha256"], source.get("excerpt")):
        remedy = "; delete it to download it again" if folder is None else ""
        raise ClusTexError(f"{path} is not the catalogued file: its checksum differs{remedy}")
    return path


def fetch_published(name: str, folder: Folder = None) -> Path:
    """One of the public data sets' files."""
    return fetch(_sources()[name], name, "sources", folder)


def unpack(name: str, content: bytes) -> Path:
    """Put a page of an archive into the cache, so that it has a path."""
    path = cache_folder() / "unpacked" / name
    try:
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(content)
    except OSError as error:
        raise ClusTexError(f"cannot write {path}: {error.strerror}; set CLUSTEX_DATA") from None
    return path


def _sources() -> dict[str, dict[str, str]]:
    return json.loads((DATA / "catalogue" / "sources.json").read_text("utf-8"))


def _download(source: dict[str, Any], path: Path) -> None:
    import pooch

    url = f"{HOST}/{source['repository']}/{source['commit']}/{quote(source['path'])}"
    try:
        pooch.retrieve(url, source["sha256"], path.name, path.parent)
    except ValueError:
        raise ClusTexError(f"{url} is not the catalogued file: its checksum differs") from None
    except OSError as error:
        raise ClusTexError(f"cannot download {url}: {' '.join(str(error).split())}") from None
