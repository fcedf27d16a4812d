"""The command line."""

import argparse
import io
import os
import sys
import warnings
from importlib import import_module

from clustex.errors import ClusTexError

_COMMANDS = ("extract", "apply", "group", "reproduce", "notebooks")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clustex",
        description="Turn HTML pages into tables and group product pages, with no examples.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS:
        import_module(f"clustex.commands.{name}").add_parser(commands)
    return parser


def _report(message: object, *_: object, **__: object) -> None:
    print(f"clustex: {message}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _report
            warnings.simplefilter("always", UserWarning)
            status = options.run(options)
        sys.stdout.flush()
    except ClusTexError as error:
        _report(error)
        return 1
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:  # such as a full disk behind standard output
        _report(error)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0
