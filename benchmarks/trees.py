"""Games from trees against shapiq's TreeExplainer, and their growth. Needs the extra `backends`.

Each figure includes reading the model, checking its routing, and every value of order 2.
With --ratios, the growth is left out.
"""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shapiq
import xgboost
from sklearn.ensemble import RandomForestRegressor
from timing import best_of, report

import symbolic_st as sst
from symbolic_st.games import from_trees

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(5000, 100))
TARGET = ROWS @ RANDOM.normal(size=100) + 3 * ROWS[:, 0] * ROWS[:, 1]


def forest(trees: int) -> Any:
    return RandomForestRegressor(trees, max_depth=6, max_features=0.1, random_state=0).fit(ROWS, TARGET)


def classifier(trees: int) -> Any:
    """Its covers are sums of Hessians, not counts, so the exact values have far more digits."""
    return xgboost.XGBClassifier(n_estimators=trees, max_depth=6, learning_rate=0.01).fit(ROWS, TARGET > 0)


def full_forest() -> Any:
    rows = ROWS[:2000, :8]
    target = rows @ RANDOM.normal(size=8) + 3 * rows[:, 0] * rows[:, 1] + RANDOM.normal(size=2000)
    return RandomForestRegressor(random_state=0).fit(rows, target)


def ours(model: Any, background_rows: int = 0) -> dict[Any, Any]:
    background = ROWS[1 : background_rows + 1] if background_rows else None
    return dict(sst.shapley_taylor(from_trees(model, ROWS[0, : model.n_features_in_], background), order=2))


def peer(model: Any) -> Any:
    return shapiq.TreeExplainer(model, max_order=2, index="k-SII").explain(ROWS[0, : model.n_features_in_])


def peak_megabytes(work: Callable[[], object]) -> float:
    """What Python and NumPy allocate."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth(job: str, small: Callable[[], object], large: Callable[[], object]) -> None:
    seconds = best_of(2, small), best_of(2, large)
    sizes = peak_megabytes(small), peak_megabytes(large)
    print(
        f"{job}: {seconds[0]:.3g} s to {seconds[1]:.3g} s ({seconds[1] / seconds[0]:.1f} times); "
        f"{sizes[0]:.3g} MB to {sizes[1]:.3g} MB ({sizes[1] / sizes[0]:.1f} times)"
    )


def compare(job: str, model: Any) -> None:
    report(job, best_of(3, partial(ours, model)), "shapiq's TreeExplainer", best_of(3, partial(peer, model)))


def main() -> None:
    models = {"forest": (forest(10), forest(100)), "XGBoost classifier": (classifier(10), classifier(100))}
    for name, (_, model) in models.items():
        compare(f"{name}, 100 trees of depth 6, 100 features", model)
    compare("default random forest, 2,000 rows, 8 features", full_forest())
    if "--ratios" in sys.argv:
        return
    for name, (small, large) in models.items():
        growth(f"{name}, 10 to 100 trees", partial(ours, small), partial(ours, large))
    small, large = models["forest"]
    growth("forest, 10 background rows, 10 to 100 trees", partial(ours, small, 10), partial(ours, large, 10))
    growth("forest, 10 trees, 100 to 1,000 background rows", partial(ours, small, 100), partial(ours, small, 1000))


if __name__ == "__main__":
    main()
