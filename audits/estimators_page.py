"""Audit the samplers, and print docs/findings-estimators.md."""

from importlib.metadata import version

from audits.samplers import EXACT_MEANS, SAMPLERS
from symbolic_st.oracle import audit, audit_estimator, expectation

_INTRODUCTION = """\
# What the audit finds in samplers

`python -m audits.estimators_page > docs/findings-estimators.md` writes this page, from a clone with the extra
`backends` installed. Each row is [`audit_estimator`](estimators.md) at its defaults, on a call in `audits/samplers.py`.
The bias is a share of the range of the game's values. An exact mean is taken on games of 3 players.

| Library | Estimator | Index | Verdict | Bias is at most | Keeps its budget | Exact mean |
|---|---|---|---|---|---|---|\
"""

_OWEN = """
## shapiq: `OwenSamplingSV` does not converge

Owen's formula is an integral over q from 0 to 1. The estimator averages over the ten points q = 0, 1/9, ..., 1, however
large the budget is, so the error of that rule stays. On the AND of three players the integrand is q², and each value
tends to (0² + 1² + ... + 9²) / 810 = 19/54 instead of 1/3. Drawing q uniformly for each sample would remove the bias.

```python
from shapiq.approximator import OwenSamplingSV

found = OwenSamplingSV(n=3, random_state=0).approximate(60_000, lambda rows: rows.reshape(-1, 3).all(axis=1) * 1.0)
assert sum(found[(player,)] for player in range(3)) > 1.03  # Shapley values add up to 1.
```
"""


def exact_mean(name: str) -> str:
    if name not in EXACT_MEANS:
        return ""
    (estimator, index), (budget, order) = SAMPLERS[name], EXACT_MEANS[name]
    found = audit(expectation(estimator, budget), index, order=order, min_players=3, max_players=3)
    said = "unbiased" if found else "biased" if found.verdict == "wrong" else "undecided"
    return f"{said} at the budget {budget}"


if __name__ == "__main__":
    print(_INTRODUCTION)
    reasons = []
    for name, (estimator, index) in SAMPLERS.items():
        library, title = name.split()
        found = audit_estimator(estimator, index)
        bound = "" if found.bias_bound is None else f"{found.bias_bound:.2g}"
        cells = [f"{library} {version(library)}", title, index, found.verdict, bound]
        print("|", " | ".join([*cells, "yes" if found.kept_budget else "no", exact_mean(name)]), "|", flush=True)
        reasons += [f"- {title}: {reason}" for reason in found.reasons]
    print("", *reasons, _OWEN, sep="\n", end="")
