"""Fitting the boosted trees that `clustex.fitted` reads."""

import json
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits


def fit_trees(features, rows, labels, weights=None, *, trees=100, depth=4, **settings):
    """The arguments of `Trees`. Other settings are scikit-learn's, such as `monotonic_cst`."""
    model = HistGradientBoostingClassifier(
        max_iter=trees, max_depth=depth, early_stopping=False, random_state=0, **settings
    )
    with threadpool_limits(1):  # sums in one order, so that every machine gets the same file
        model.fit(np.asarray(rows, float), labels, sample_weight=weights)
    return {
        "features": list(features),
        "bias": round(float(model._baseline_prediction.item()), 4),
        "trees": [_completed(tree.nodes, depth) for (tree,) in model._predictors],
    }


def _completed(nodes, depth):
    """The tree with each early leaf copied down to the full depth."""
    level, tests, thresholds = [nodes[0]], [], []
    for _ in range(depth):
        below = []
        for node in level:
            leaf = node["is_leaf"]
            tests.append(0 if leaf else int(node["feature_idx"]))
            thresholds.append(0 if leaf else float(f"{node['num_threshold']:.5g}"))
            below += [node, node] if leaf else [nodes[node["left"]], nodes[node["right"]]]
        level = below
    leaves = [round(float(node["value"]), 3) for node in level]
    return {"tests": tests, "thresholds": thresholds, "leaves": leaves}


def save_trees(model, path):
    """Write a line for each tree."""
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in model["trees"])
    head = f'{{"features": {json.dumps(model["features"])},\n"bias": {model["bias"]},\n'
    Path(path).write_text(f'{head}"trees": [\n{trees}\n]}}\n', encoding="utf-8")
