"""The best fit of a game by one of low degree, solved exactly."""

from collections.abc import Callable

import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.functional import Functional, over_common_denominator
from symbolic_st.exact.layers import subset_sums
from symbolic_st.games.coalitions import sizes, up_to
from symbolic_st.indices.index import Rows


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
