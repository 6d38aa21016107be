"""What each axiom asks of the weights m(s, r): its equations on the unanimity game of r players.

That these are enough is proved in proofs/coq/Identities.v.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from symbolic_st.theorems.axioms.every_n.weights import WeightColumn
from symbolic_st.tracing.ratios import Ratio

IdentitySides = Callable[[Ratio, Sequence[WeightColumn]], tuple[Ratio, Ratio]]
"""From r and the weights of each index at that r."""


@dataclass(frozen=True)
class Identity:
    sides: IdentitySides
    size: int | None
    """That of the S which it is about, or None for the sum over all."""
    first: int
    is_single: bool = False
    """It is about r = first alone, and otherwise about every r from there on."""

    def covers(self, r: int) -> bool:
        return r == self.first if self.is_single else r >= self.first


def efficiency(order: int) -> list[Identity]:
    return efficiency_sum(order) + empty_set(order)


def efficiency_sum(order: int) -> list[Identity]:
    """Σ_{s = 1..k} C(r, s) m(s, r) = 1 for r ≥ 1."""
    return [Identity(_total, None, 1)]


def empty_set(order: int) -> list[Identity]:
    """m(0, 0) = 1, and m(0, r) = 0 for r ≥ 1."""
    return [
        Identity(partial(_weight_is, 0, 1), 0, 0, is_single=True),
        Identity(partial(_weight_is, 0, 0), 0, 1),
    ]


def dummy(order: int) -> list[Identity]:
    """m(1, 1) = 1. A dummy player is in no other dividend."""
    return [Identity(partial(_weight_is, 1, 1), 1, 1, is_single=True)]


def interaction_distribution(order: int) -> list[Identity]:
    """m(s, r) = 0 for s < k and r > s."""
    return [Identity(partial(_weight_is, size, 0), size, size + 1) for size in range(order)]


def shapley_value(order: int) -> list[Identity]:
    """m(1, r) = 1 / r, for the weights of order 1."""
    return [Identity(_equal_share, 1, 1)]


def recursion(order: int) -> list[Identity]:
    """m(s, r) = m(s - 1, r - 1) for 2 ≤ s ≤ k, with more than k players. The second weights are those at r - 1."""
    return [Identity(partial(_one_less, size), size, size) for size in range(2, order + 1)]


def equality(on_empty_set: bool, order: int) -> list[Identity]:
    """Two indices have the same weights: on ∅, or on every other size."""
    return [Identity(partial(_both, size), size, size) for size in ([0] if on_empty_set else range(1, order + 1))]


def _total(r: Ratio, weights: Sequence[WeightColumn]) -> tuple[Ratio, Ratio]:
    terms = (r.choose(size) * weight for size, weight in enumerate(weights[0]) if size)
    return reduce(Ratio.__add__, terms), Ratio.of(1)


def _weight_is(size: int, value: int, r: Ratio, weights: Sequence[WeightColumn]) -> tuple[Ratio, Ratio]:
    return weights[0][size], Ratio.of(value)


def _equal_share(r: Ratio, weights: Sequence[WeightColumn]) -> tuple[Ratio, Ratio]:
    return weights[0][1], Ratio.of(1) / r


def _one_less(size: int, r: Ratio, weights: Sequence[WeightColumn]) -> tuple[Ratio, Ratio]:
    return weights[0][size], weights[1][size - 1]


def _both(size: int, r: Ratio, weights: Sequence[WeightColumn]) -> tuple[Ratio, Ratio]:
    return weights[0][size], weights[1][size]


IDENTITIES: dict[str, Callable[[int], list[Identity]]] = {
    "dummy": dummy,
    "efficiency": efficiency,
    "efficiency-sum": efficiency_sum,
    "empty-set": empty_set,
    "interaction-distribution": interaction_distribution,
    "recursion": recursion,
    "shapley-value": shapley_value,
}
