"""Judging shap's values for a whole table, against the time that shap takes to compute them. Needs `backends`.

Both figures are processor time on one thread, and both include reading the model.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import shap
import xgboost
from timing import report

import symbolic_st as sst

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(2000, 8))
TARGET = ROWS @ RANDOM.normal(size=8) + 3 * ROWS[:, 0] * ROWS[:, 1] + RANDOM.normal(size=2000)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main() -> None:
    model, rows = xgboost.XGBRegressor(n_jobs=1).fit(ROWS, TARGET), ROWS[:100]
    runs = [timed(lambda: shap.TreeExplainer(model).shap_values(rows)) for _ in range(3)]
    peer, values = min(runs, key=lambda run: run[0])
    with sst.time_limit(600):
        ours, judgement = timed(lambda: sst.oracle.check_model(model, rows, values, "SV", precision="float32"))
    if not judgement:
        raise SystemExit(str(judgement))
    report("judging 100 rows of a default XGBoost model, 8 features", ours, "shap's TreeExplainer", peer)


if __name__ == "__main__":
    main()
