"""How often `audit_estimator` is mistaken, over many seeds: python benchmarks/estimator_rates.py [SEEDS]."""

import sys
from collections import Counter
from pathlib import Path

import symbolic_st as sst

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.oracle import estimators

RIGHT = ["by_orders", "shrunk_at_first", "by_a_lottery", "by_coalitions"]
BUDGETS = [16, 64, 128, 256, 1024, 4096]
LARGEST_BIAS = 0.02 * 11 / 27
"""That of `fails_now_and_then`: 2% of the largest Shapley value in the small games, as a share of the range."""

if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 50)
    for name in [*RIGHT, "fails_now_and_then"]:
        for budget in BUDGETS:
            found = [
                sst.oracle.audit_estimator(getattr(estimators, name), "SV", max_budget=budget, seed=s) for s in seeds
            ]
            too_small = sum(bool(each) and name not in RIGHT and each.bias_bound < LARGEST_BIAS for each in found)
            print(
                name, budget, dict(Counter(each.verdict for each in found)), f"bound too small: {too_small}", flush=True
            )
