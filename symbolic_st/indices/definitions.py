"""The indices as their authors define them. Nothing here knows the weights in `catalogue`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import comb, factorial
from operator import add
from typing import Any

import numpy as np
import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st.calculus import lattice, multilinear, orders
from symbolic_st.calculus.derivative import at_empty_set, weighted_derivatives
from symbolic_st.exact.algebra import divide, multiply
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Scalar, scalar, total
from symbolic_st.exact.layers import Functional, over_common_denominator, subset_sums
from symbolic_st.games.coalitions import (
    Player,
    Roster,
    everyone,
    is_subset,
    of_size,
    positions,
    sizes,
    submasks,
    subset_array,
    up_to,
)
from symbolic_st.indices.index import Definition, ListedRows, Rows

DerivativeWeight = Callable[[int, int, int, int], Scalar]


def fit(weight: Callable[[int, int], Scalar | None], n: int, order: int) -> Rows:
    """Minimise Σ_T weight(n, |T|) (F(T) - Σ_{S ⊆ T} I(S))². Where the weight is None, the fit must be exact.

    Those are true constraints, each with a Lagrange multiplier; no large weight stands in for them.
    """
    by_size = [weight(n, size) for size in range(n + 1)]
    weights = over_common_denominator(w or 0 for w in by_size)[0].astype(object)[sizes(n)]  # Their scale is immaterial.
    exact = [coalition for coalition in range(1 << n) if by_size[coalition.bit_count()] is None]
    unknowns = list(up_to(n, order))
    above = Functional(weights).on_unanimity_games().numerators  # The total weight of the supersets.
    normal = [[int(above[s | other]) for other in unknowns] + [int(s & t == s) for t in exact] for s in unknowns]
    constraints = [[int(s & t == s) for s in unknowns] + [0] * len(exact) for t in exact]
    inverse = DomainMatrix.from_list(normal + constraints, sympy.QQ).inv().to_list()
    for coalition, row in zip(unknowns, inverse, strict=False):
        # The right side of the equation for S is Σ_{T ⊇ S} weight(T) F(T), and that of a constraint is F(T).
        numbers = [scalar(entry) for entry in row]
        by_unknown = Functional.of(dict(zip(unknowns, numbers, strict=False)), n)
        fitted = Functional(subset_sums(by_unknown.numerators.astype(object)) * weights, by_unknown.denominator)
        yield coalition, fitted + Functional.of(dict(zip(exact, numbers[len(unknowns) :], strict=True)), n)


Unions = Player | tuple["Unions", ...]
"""A player, or a union of such."""


def players_in(unions: Unions) -> Iterator[Player]:
    if isinstance(unions, tuple):
        for part in unions:
            yield from players_in(part)
    else:
        yield unions


def by_marginals(weight: DerivativeWeight) -> Definition:
    """I(S) = Σ_T weight(n, k, |S|, |T|) (F(T ∪ S) - F(T)), and I(∅) = F(∅)."""
    return Definition("weighted marginal contributions", partial(_weighted_rows, weight))


def _weighted_rows(weight: DerivativeWeight, n: int, order: int) -> Rows:
    yield 0, Functional.of({0: 1}, n)
    for size in range(1, order + 1):
        weights = [weight(n, order, size, t) for t in range(n - size + 1)]
        for coalition in of_size(n, size):
            places = submasks(everyone(n) & ~coalition)
            by_place = {place: weights[place.bit_count()] for place in places}
            yield coalition, Functional.of(_contributions(coalition, by_place), n)


def _group_rows(n: int, order: int) -> Rows:
    """Players arrive in groups, each drawn evenly from the sets of at most k who are still outside."""
    groups = list(up_to(n, order))[1:]
    reached = [Fraction(1)] + [Fraction(0)] * everyone(n)
    chances: dict[int, dict[int, Scalar]] = {group: {} for group in groups}
    for present in range(everyone(n)):
        candidates = [group for group in groups if not group & present]
        chance = reached[present] / len(candidates)
        for group in candidates:
            chances[group][present] = chance
            reached[present | group] += chance
    yield 0, Functional.of({0: 1}, n)
    for group in groups:
        yield group, Functional.of(_contributions(group, chances[group]), n)


def _contributions(coalition: int, weights: Mapping[int, Any]) -> dict[int, Any]:
    """The coefficient of each value of F in Σ_T weights[T] (F(T ∪ S) - F(T)). The weights are numbers or forms."""
    after = {place | coalition: weight for place, weight in weights.items()}
    return after | {place: -weight for place, weight in weights.items()}


BY_GROUPS = Definition("groups that arrive together", _group_rows)


def union_rows(unions: Unions, roster: Roster, order: int) -> ListedRows:
    """The mean over the orders in which each union arrives together."""
    yield 0, {0: ONE}
    for player, chances in _arrivals(unions, roster, {0: Fraction(1)}):
        yield player, _contributions(player, {place: LinearForm.of(chance) for place, chance in chances.items()})


def _arrivals(unions: Unions, roster: Roster, before: dict[int, Fraction]) -> Iterator[tuple[int, dict[int, Fraction]]]:
    """From the chance of each set to precede a union, to the same for each of its players."""
    if not isinstance(unions, tuple):
        yield roster.mask(unions), before
        return
    masks = [roster.mask(players_in(part)) for part in unions]
    for position, part in enumerate(unions):
        chances: dict[int, Fraction] = {}
        for earlier in submasks(everyone(len(unions)) ^ 1 << position):
            count = earlier.bit_count()
            orders = factorial(count) * factorial(len(unions) - count - 1)
            arrived = sum(masks[other] for other in positions(earlier))
            chances |= {place | arrived: p * orders / factorial(len(unions)) for place, p in before.items()}
        yield from _arrivals(part, roster, chances)


def weighted_order_rows(weight: Callable[[Player], LinearForm], roster: Roster, order: int) -> ListedRows:
    """The mean over orders that are drawn from the back: the last of those left is drawn in proportion to weight."""
    weights: Sequence[LinearForm] = list(map(weight, roster.labels))
    come_first = {roster.everyone: ONE}
    chances: list[dict[int, LinearForm]] = [{} for _ in weights]
    for left in range(roster.everyone, 0, -1):
        per_weight = divide(come_first[left], total(weights[player] for player in positions(left)))
        for player in positions(left):
            rest = left ^ 1 << player
            chances[player][rest] = multiply(per_weight, weights[player])
            come_first[rest] = come_first.get(rest, ZERO) + chances[player][rest]
    yield 0, {0: ONE}
    for player, each in enumerate(chances):
        yield 1 << player, _contributions(1 << player, each)


def by_derivatives(weight: DerivativeWeight, baseline: bool = False) -> Definition:
    """I(S) = Σ_T weight(n, k, |S|, |T|) δ_S F(T)."""
    return Definition("weighted derivatives", partial(_derivative_rows, weight, baseline))


def _derivative_rows(weight: DerivativeWeight, baseline: bool, n: int, order: int) -> Rows:
    if baseline:
        yield 0, at_empty_set(n, 0)
    for size in range(baseline, order + 1):
        weights, denominator = over_common_denominator(weight(n, order, size, t) for t in range(n - size + 1))
        for coalition in of_size(n, size):
            places = subset_array(everyone(n) & ~coalition)
            row = weighted_derivatives(n, coalition, places, weights[np.bitwise_count(places)])
            yield coalition, row * Fraction(1, denominator)


def shapley(n: int, k: int, s: int, t: int) -> Scalar:
    return Fraction(factorial(t) * factorial(n - s - t), factorial(n - s + 1))


def banzhaf(n: int, k: int, s: int, t: int) -> Scalar:
    return Fraction(1, 2 ** (n - s))


def chaining(n: int, k: int, s: int, t: int) -> Scalar:
    return Fraction(s, (s + t) * comb(n, s + t))


def shapley_taylor(n: int, k: int, s: int, t: int) -> Scalar:
    return Fraction(k, n * comb(n - 1, t)) if s == k else int(t == 0)


def at_nobody(n: int, k: int, s: int, t: int) -> Scalar:
    return int(t == 0)


def at_everybody_else(n: int, k: int, s: int, t: int) -> Scalar:
    return int(t == n - s)


def _order_rows(last: bool, n: int, order: int) -> Rows:
    chains = lattice.chains(Roster(n))
    for coalition in up_to(n, order):
        averaged = coalition.bit_count() >= (1 if last else order)
        yield (
            coalition,
            orders.mean_by_chains(n, chains, coalition, last=last) if averaged else at_empty_set(n, coalition),
        )


def _owen_rows(n: int, order: int) -> Rows:
    """The integral of ∂f/∂x_i along the diagonal."""
    calculus = multilinear.Coefficients(n)
    yield 0, calculus.at_origin(0)
    for player in of_size(n, 1):
        yield player, calculus.integral(player, (1,))


def _aggregated_rows(n: int, order: int) -> Rows:
    """I(S) = Σ_{R ⊇ S, |R| <= k} B_(|R| - |S|) SII(R), with SII taken from its derivatives."""
    bernoulli = _bernoulli_numbers(order)
    sii = dict(_derivative_rows(shapley, True, n, order))
    yield 0, sii.pop(0)
    for coalition in sii:
        around = (larger for larger in sii if is_subset(coalition, larger))
        yield coalition, reduce(add, (sii[larger] * bernoulli[(larger ^ coalition).bit_count()] for larger in around))


def _bernoulli_numbers(count: int) -> list[Fraction]:
    numbers = [Fraction(1)]
    for m in range(1, count):
        numbers.append(-sum(comb(m + 1, j) * b for j, b in enumerate(numbers)) / Fraction(m + 1))
    return numbers


def _additive_rows(n: int, order: int) -> Rows:
    """KernelSHAP's fit, by the game whose dividend of S is Σ_{R ⊇ S} B_(|R| - |S|) I(R). The largest S come first."""
    bernoulli = _bernoulli_numbers(order)
    found: dict[int, Functional] = {}
    for coalition, row in reversed(list(fit(_shapley_kernel, n, order))):
        around = [larger for larger in found if coalition and is_subset(coalition, larger)]
        others = (found[larger] * -bernoulli[(larger ^ coalition).bit_count()] for larger in around)
        found[coalition] = reduce(add, others, row)
    return reversed(found.items())


def _walsh_rows(n: int, order: int) -> Rows:
    """The mean of F(T) times -1 for each member of S that is in T."""
    for coalition in up_to(n, order):
        parities = np.bitwise_count(np.arange(1 << n) & coalition).astype(np.int64) % 2
        yield coalition, Functional(1 - 2 * parities, 1 << n)


def _shapley_kernel(n: int, size: int) -> Scalar | None:
    return Fraction(n - 1, comb(n, size) * size * (n - size)) if 0 < size < n else None


def _uniform(n: int, size: int) -> Scalar | None:
    return 1


BY_ORDERS = Definition("orders of arrival", partial(_order_rows, False))
BY_LAST_ARRIVAL = Definition("orders of arrival", partial(_order_rows, True))
OWEN = Definition("Owen's integral", _owen_rows)
BERNOULLI = Definition("Bernoulli aggregation", _aggregated_rows)
WALSH = Definition("Walsh sums", _walsh_rows)
KERNEL_SHAP = Definition("KernelSHAP's regression", partial(fit, _shapley_kernel), solves_a_system=True)
SHAPLEY_FIT = Definition("constrained least squares", KERNEL_SHAP.rows, solves_a_system=True)
ADDITIVE_FIT = Definition("k-additive least squares", _additive_rows, solves_a_system=True)
UNIFORM_FIT = Definition("least squares", partial(fit, _uniform), solves_a_system=True)
