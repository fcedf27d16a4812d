"""Time every feature beside its peer or baseline. Needs two idle cores."""

import argparse
import subprocess
import sys
from pathlib import Path

# Each part's script, and whether it reads the real pages.
PARTS = {
    "extraction": ("extraction_speed.py", True),
    "wrappers": ("many_pages.py", False),
    "grouping": ("grouping_speed.py", False),
    "widgets": ("widget_speed.py", False),
    "clusterers": ("autoclass_benchmark.py", True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="real listing pages, as NAME.html")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    for part in options.only:
        script, reads_pages = PARTS[part]
        print(f"\n{part}", flush=True)
        pages = [options.folder] if reads_pages and options.folder else []
        subprocess.run([sys.executable, Path(__file__).with_name(script), *pages], check=True)


if __name__ == "__main__":
    main()
