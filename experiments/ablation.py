"""Score the default method with one idea switched off at a time.

SCORER is an outside script that takes FOLDER and --part, and ends with a line of mean scores.
"""

import argparse
import contextlib
import io
import re
import runpy
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import pandas as pd
from tqdm.auto import tqdm

from clustex.structure import alignment
from clustex.structure.region import Region

RESULTS = Path(__file__).parent / "results"


def always(answer: Any) -> Callable[..., Any]:
    return lambda *_: answer


def by_position(sequences: list[list[Any]], *_: Any) -> list[alignment.Slot]:
    slots = [alignment.Slot() for _ in range(max(map(len, sequences)))]
    for items in sequences:
        for slot, item in zip(slots, items, strict=False):
            slot.items.append(item)
    return slots


# The library has no switches for these, so each stands in for the function that holds the idea.
WITHOUT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "records over several siblings": {
        "proposals._run_on": always(False),
        "proposals.from_separators": always([]),
    },
    "settling which records belong": {"method.settle": lambda p, _: Region(p.records, p.cut)},
    "discounting menus and furniture": {
        "ranking.is_menu": always(False),
        "ranking.is_furniture": always(False),
    },
    "preferring records of several fields": {"ranking._richness": always(1.0)},
    "alignment with gaps": {"fields.align": by_position},
    "keeping inline markup in its sentence": {"items._flowing": always(set())},
    "folding repeated values": {"fields.fold_repeats": always(None)},
    "captions as keys": {"fields.attach_captions": always(None)},
    "cutting text at punctuation": {"layout.find_cut": always(None)},
    "fixed-width columns": {"layout._fixed_width": always(None)},
}


def record_f1(scorer: Path, folder: Path, part: str) -> float:
    with (
        mock.patch.object(sys, "argv", [str(scorer), str(folder), "--part", part]),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.suppress(SystemExit),
        warnings.catch_warnings(action="ignore"),
    ):
        runpy.run_path(str(scorer), run_name="__main__")
    crashes = re.findall(r": (?!NoListingError|ClusTexError)\w+Error\(.*", printed.getvalue())
    if crashes:
        raise RuntimeError(f"a stand-in broke the method{crashes[0]}")
    return float(re.findall(r"record ([\d.]+)", printed.getvalue())[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scorer", type=Path)
    options = parser.parse_args()
    rows = []
    for idea, stand_ins in tqdm(WITHOUT.items(), disable=None):
        with contextlib.ExitStack() as stack:
            for name, stand_in in stand_ins.items():
                stack.enter_context(mock.patch(f"clustex.structure.{name}", stand_in))
            for part in ("tuning", "aside"):
                rows.append((idea, part, record_f1(options.scorer, options.folder, part)))
    table = pd.DataFrame(rows, columns=["without", "part", "record_f1"])
    table.to_csv(RESULTS / "ablation.csv", index=False)
    print(table.pivot_table("record_f1", "without", "part", sort=False).to_string())


if __name__ == "__main__":
    main()
