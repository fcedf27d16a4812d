"""Re-run the thesis's evaluation on the seven reconstructions, and draw the headline figure."""

import argparse
from pathlib import Path

from matplotlib import pyplot

import clustex
from clustex.evaluation.reproduction import side_by_side
from clustex.notebook.plots import plot_reproduction

HERE = Path(__file__).parent


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    table = clustex.reproduce()
    table.round(4).to_csv(HERE / "results" / "reproduction.csv", index=False)
    plot_reproduction(table)
    pyplot.savefig(HERE.parent / "docs" / "images" / "reproduction.png", dpi=130)
    print(side_by_side(table).round(1).to_string())


if __name__ == "__main__":
    main()
