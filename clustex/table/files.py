"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clustex.errors import ClusTexError

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether the path names a device, a pipe or an open descriptor, not a file to replace."""
    path = os.path.abspath(os.path.expanduser(path))
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or path in ("/dev/stdout", "/dev/stderr") or path.startswith("/dev/fd/")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` if the block succeeds.

    A device or a pipe has no draft: it is written into.
    """
    try:
        if is_stream(path):
            yield Path(path).expanduser()
            return
        target = Path(os.path.realpath(os.path.expanduser(path)))
        if target.exists() and not os.access(target, os.W_OK):
            raise ClusTexError(f"cannot write {path}: the file is read-only")
        draft = target.parent / f".{os.urandom(6).hex()}.part"
        with _unwinding_on_signals():
            try:
                draft.touch(exist_ok=False)
                if target.is_file():
                    shutil.copymode(target, draft)
                yield draft
                os.replace(draft, target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise ClusTexError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn a signal that would end the process on the spot into an exit that cleans up."""
    deadly = []
    if threading.current_thread() is threading.main_thread():  # no other may set a handler
        deadly = [number for number in _STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in deadly:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
        yield
    finally:
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)
