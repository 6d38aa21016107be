"""Judging a backend's values for many rows, against the time that shap takes to compute them. Needs `backends`.

    OMP_NUM_THREADS=1 python benchmarks/check_model.py [PART OF A NAME ...]

All figures are processor time on one thread, and include reading the model. Woodelf is timed too.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import cache
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import shap
import xgboost
from sklearn.ensemble import RandomForestRegressor
from woodelf import WoodelfExplainer

import symbolic_st as sst

RANDOM = np.random.default_rng(0)
ROWS = np.float32(RANDOM.normal(size=(100_000, 20))).astype(float)
TARGET = (ROWS[:, :10].sum(axis=1) + ROWS[:, 0] * ROWS[:, 1] + RANDOM.normal(size=len(ROWS)))[:10_000]
MESSY = np.where(RANDOM.random(ROWS.shape) < 0.05, np.nan, ROWS)
MESSY[:, :3] = np.floor(np.clip(ROWS[:, :3] + 3, 0, 6) * 2)
SIZE: dict[str, Any] = {"n_estimators": 300, "max_depth": 6, "n_jobs": 1}
MODELS: dict[str, tuple[Callable[[], Any], Any, str]] = {
    "XGBoost": (lambda: xgboost.XGBRegressor(**SIZE).fit(ROWS[:10_000], TARGET), ROWS, "float32"),
    "XGBoost classifier, NaN": (
        lambda: xgboost.XGBClassifier(**SIZE).fit(MESSY[:10_000], TARGET > 0),
        MESSY,
        "float32",
    ),
    "LightGBM, NaN, categories": (
        lambda: lightgbm.LGBMRegressor(**SIZE, num_leaves=64, verbose=-1).fit(
            MESSY[:10_000], TARGET, categorical_feature=[0, 1, 2]
        ),
        MESSY,
        "float64",
    ),
    "forest": (lambda: RandomForestRegressor(**SIZE, max_features=0.3).fit(ROWS[:10_000], TARGET), ROWS, "float64"),
    "deep forest": (
        lambda: RandomForestRegressor(30, max_features=0.3).fit(ROWS[:2000], TARGET[:2000]),
        ROWS,
        "float64",
    ),
}


@cache
def fitted(name: str) -> Any:
    return MODELS[name][0]()


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def stii_matrices(model: Any, rows: Any) -> Any:
    matrices = np.zeros((len(rows), rows.shape[1], rows.shape[1]))
    for matrix, row in zip(matrices, rows, strict=True):
        for members, value in sst.shapley_taylor(sst.games.from_trees(model, row), 2).items():
            if members:
                matrix[min(members), max(members)] = matrix[max(members), min(members)] = value / len(members)
    return matrices


def measure(name: str, count: int, kind: str = "") -> None:
    title = f"{name}, {count:,} rows {kind}".strip()
    if not any(part in f"{title}." for part in sys.argv[1:] or [""]):
        return
    model, (_, table, precision) = fitted(name), MODELS[name]
    rows, background = table[:count], table[-100:] if kind == "with a background" else None
    index, order = (kind.split()[1], 2) if kind.startswith("of ") else ("SV", 1)
    if order == 2:
        peer, values = timed(lambda: shap.TreeExplainer(model).shap_interaction_values(rows))
    else:
        peer, values = timed(lambda: shap.TreeExplainer(model, background).shap_values(rows, check_additivity=False))
    if kind == "of STII":  # shap has none, so these are ten rows and their exact values, over and over.
        rows, values = (np.concatenate([part] * (count // 10)) for part in (rows[:10], stii_matrices(model, rows[:10])))
    if kind == "with 1% wrong":
        values[::100, 3] += 0.1

    def check() -> Any:
        return sst.oracle.check_model(model, rows, values, index, order, background, precision)

    ours, judgement = timed(check)
    line = f"{title}: {judgement.verdict}, {ours:.2f} s; shap {peer:.2f} s, ratio {ours / peer:.2f}"
    if count >= 10_000:
        tracemalloc.start()
        check()
        line += f"; peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        tracemalloc.stop()
    if name == "XGBoost" and not kind:
        seconds, _ = timed(lambda: WoodelfExplainer(model).shap_values(pd.DataFrame(rows), verbose=False))
        line += f"; Woodelf {seconds:.2f} s"
    print(line, flush=True)


if __name__ == "__main__":
    small = xgboost.XGBRegressor(n_estimators=2).fit(ROWS[:50], TARGET[:50])  # Imports on first use are not timed.
    sst.oracle.check_model(small, ROWS[:9], shap.TreeExplainer(small).shap_values(ROWS[:9]), "SV", precision="float32")
    for name in MODELS:
        for count in (100, 1000) if name == "deep forest" else (100, 1000, 10_000):
            measure(name, count)
    for kind in "with 1% wrong", "with a background", "of SII", "of STII", "of STII that hold SII":
        measure("XGBoost", 1000, kind)
    measure("XGBoost", 100_000)
