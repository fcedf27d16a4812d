"""clustex.AutoClass beside AutoClass C and StepMix.

    python experiments/autoclass_benchmark.py [FOLDER]
    python experiments/autoclass_benchmark.py --mixed

Times all three on planted mixtures. Given a folder of HTML pages, it also compares classes with
AutoClass C on their token features. Needs `autoclass` (Debian's package) and `stepmix` (PyPI).
With --mixed, it compares only with AutoClass C, on normal and multinomial attributes.
"""

import argparse
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import clustex
from clustex.page.features import feature_matrix

RESULTS = Path(__file__).parent / "results"
CLASS_SHARES = [0.30, 0.25, 0.18, 0.12, 0.10, 0.05]
FLIPPED = 0.1
SHAPES = [(500, 20, 20), (20_000, 30, 2)]  # rows, features, seeds
MOST_PAGES = 30

Fit = tuple[np.ndarray, float]  # labels, and the log marginal likelihood where there is one


def planted(rows: int, width: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Noisy copies of random prototypes, their classes, and the true model's best guess at them."""
    rng = np.random.default_rng(seed)
    prototypes = rng.random((len(CLASS_SHARES), width)) < 0.5
    classes = rng.choice(len(CLASS_SHARES), rows, p=CLASS_SHARES)
    bits = prototypes[classes] ^ (rng.random((rows, width)) < FLIPPED)
    flips = (bits[:, None] != prototypes).sum(axis=2)
    guess = (np.log(CLASS_SHARES) + flips * np.log(FLIPPED / (1 - FLIPPED))).argmax(axis=1)
    return bits.astype(int), classes, guess


def planted_mixed(seed: int, rows: int = 500) -> tuple[pd.DataFrame, np.ndarray]:
    """Four normal attributes, and four with five values each, of which a class prefers one."""
    rng = np.random.default_rng(seed)
    count = len(CLASS_SHARES)
    classes = rng.choice(count, rows, p=CLASS_SHARES)
    means, spreads = rng.normal(0, 2, (count, 4)), rng.uniform(0.5, 1.5, (count, 4))
    numbers = rng.normal(means[classes], spreads[classes]).round(2)
    preferred = rng.integers(5, size=(count, 4))[classes]
    values = np.where(rng.random((rows, 4)) < 0.7, preferred, rng.integers(5, size=(rows, 4)))
    words = pd.DataFrame(np.array(list("abcde"))[values], columns=range(4, 8))
    return pd.DataFrame(numbers).join(words), classes


def fit_clustex(bits: np.ndarray, seed: int) -> Fit:
    model = clustex.AutoClass(random_state=seed).fit(bits)
    return model.labels_, model.score_


def fit_stepmix(bits: np.ndarray, seed: int) -> Fit:
    from stepmix import StepMix

    with warnings.catch_warnings(action="ignore"):
        models = [
            StepMix(size, measurement="binary", random_state=seed, progress_bar=0).fit(bits)
            for size in range(1, 13)
        ]
    return min(models, key=lambda model: model.bic(bits)).predict(bits), np.nan


def fit_autoclass_c(bits: np.ndarray, seed: int) -> Fit:
    """Fifty tries of the original program, which seeds itself from the clock."""
    table = pd.DataFrame(bits).loc[:, lambda table: table.nunique() > 1]
    columns = range(table.shape[1])
    real = [column for column in columns if table.dtypes.iloc[column].kind == "f"]
    kinds = [
        'real location "f{}" error 0.005'
        if n in real
        else f'discrete nominal "f{{}}" range {count}'
        for n, count in enumerate(table.nunique())
    ]
    terms = [f"single_multinomial {' '.join(str(n) for n in columns if n not in real)}"]
    terms += [f"single_normal_cn {' '.join(map(str, real))}"] if real else []
    files = {
        "db2": table.to_csv(sep=" ", header=False, index=False).splitlines(),
        "hd2": [
            "num_db2_format_defs 2",
            f"number_of_attributes {len(columns)}",
            "separator_char ' '",
            *(f"{column} {kinds[column].format(column)}" for column in columns),
        ],
        "model": [f"model_index 0 {len(terms)}", *terms],
        "s-params": ["max_n_tries = 50", "interactive_p = false", "break_on_warnings_p = false"],
        "r-params": [
            'report_mode = "data"',
            'report_type = "xref_case"',
            "break_on_warnings_p = false",
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        for suffix, lines in files.items():
            Path(folder, f"x.{suffix}").write_text("\n".join(lines) + "\n")
        for arguments in (
            "-search ./x.db2 ./x.hd2 ./x.model ./x.s-params",
            "-reports ./x.results-bin ./x.search ./x.r-params",
        ):
            command = ["autoclass", *arguments.split()]
            subprocess.run(command, cwd=folder, check=True, capture_output=True, input=b"")
        report = Path(folder, "x.case-data-1").read_text()
    labels = np.array(re.findall(r"(?m)^\d+\s+(\d+)\s", report), dtype=int)
    return labels, float(re.findall(r"marginal likelihood\) = (\S+)", report)[0])


FITTERS = {"clustex": fit_clustex, "AutoClass C": fit_autoclass_c, "StepMix": fit_stepmix}


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run(tool: str, bits: np.ndarray, seed: int) -> tuple[np.ndarray, dict[str, object]]:
    start = cpu_seconds()
    labels, score = FITTERS[tool](bits, seed)
    seconds = cpu_seconds() - start
    return labels, {"tool": tool, "classes": len(set(labels)), "score": score, "seconds": seconds}


def compare_planted() -> pd.DataFrame:
    for tool in FITTERS:  # imports are not timed
        run(tool, planted(100, 10, 0)[0], 0)
    results = []
    cases = [(rows, width, seed) for rows, width, seeds in SHAPES for seed in range(seeds)]
    for rows, width, seed in tqdm(cases, "planted mixtures", disable=None):
        bits, classes, guess = planted(rows, width, seed)
        case = {"rows": rows, "features": width, "seed": seed}
        for tool in FITTERS:
            labels, figures = run(tool, bits, seed)
            results.append(case | figures | {"ari": adjusted_rand_score(classes, labels)})
        results.append(case | {"tool": "true model", "ari": adjusted_rand_score(classes, guess)})
    return pd.DataFrame(results)


def compare_mixed() -> pd.DataFrame:
    results = []
    for seed in tqdm(range(20), "mixed attributes", disable=None):
        table, classes = planted_mixed(seed)
        for tool in ("clustex", "AutoClass C"):
            labels, figures = run(tool, table, seed)
            # Their priors on normal attributes differ, so their scores cannot be compared.
            ari = adjusted_rand_score(classes, labels)
            results.append({"seed": seed} | figures | {"score": np.nan, "ari": ari})
    return pd.DataFrame(results)


def compare_pages(paths: list[Path]) -> pd.DataFrame:
    """ARI is against a first run of AutoClass C, so its second run shows its own spread."""
    results = []
    for path in tqdm(paths, "pages", disable=None):
        bits = feature_matrix(clustex.parse(path)).to_numpy()
        reference, _ = fit_autoclass_c(bits, 0)
        for tool in ("clustex", "AutoClass C"):
            labels, figures = run(tool, bits, 0)
            agreement = {"ari": adjusted_rand_score(reference, labels)}
            results.append({"page": path.stem, "tokens": len(bits)} | figures | agreement)
    return pd.DataFrame(results)


def report(results: pd.DataFrame, name: str, by: list[str]) -> None:
    RESULTS.mkdir(exist_ok=True)
    results.round(4).to_csv(RESULTS / name, index=False)
    print(results.groupby(by)[["classes", "ari", "score", "seconds"]].mean().round(4))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare AutoClass with its peers.")
    parser.add_argument("folder", nargs="?", type=Path, help="a folder of HTML pages")
    parser.add_argument("--mixed", action="store_true", help="normal and multinomial attributes")
    options = parser.parse_args()
    folder = options.folder
    if not (shutil.which("autoclass") and (options.mixed or find_spec("stepmix"))):
        sys.exit("install the peers first: apt install autoclass; pip install stepmix")
    paths = sorted(folder.glob("*.html")) if folder else []
    if folder and not paths:
        sys.exit(f"{folder} has no .html files")
    with threadpool_limits(1):
        if options.mixed:
            report(compare_mixed(), "autoclass_mixed.csv", ["tool"])
            return
        if paths:
            spaced = paths[:: -(-len(paths) // MOST_PAGES)]
            report(compare_pages(spaced), "autoclass_pages.csv", ["tool"])
        report(compare_planted(), "autoclass_planted.csv", ["rows", "tool"])


if __name__ == "__main__":
    main()
