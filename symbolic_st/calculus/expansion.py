"""A linear function of the game in δ notation, which is far shorter than its 2^n coefficients."""

from dataclasses import dataclass

import sympy

from symbolic_st.calculus.derivative import weighted_derivatives
from symbolic_st.exact.functional import Functional
from symbolic_st.games.coalitions import by_size, subset_array
from symbolic_st.games.roster import Player, Roster


@dataclass(frozen=True)
class DeltaTerm:
    """weight * δ_coalition F(at)."""

    weight: sympy.Rational
    coalition: tuple[Player, ...]
    at: tuple[Player, ...]


Expansion = tuple[DeltaTerm, ...]


def in_dividends(functional: Functional, roster: Roster) -> Expansion:
    """As a sum of the δ_R F(∅). Every functional is one."""
    weights = functional.on_unanimity_games()
    return tuple(
        DeltaTerm(sympy.Rational(weights[carrier]), roster.members(carrier), ())
        for carrier in sorted(weights.support(), key=by_size)
    )


def in_derivatives(functional: Functional, coalition: int, roster: Roster) -> Expansion:
    """As a sum of the δ_S F(T) for one S if it is such a sum, and otherwise of values of F."""
    places = subset_array(roster.everyone & ~coalition)
    rebuilt = weighted_derivatives(roster.n, coalition, places, functional.numerators[places | coalition])
    if (rebuilt.numerators != functional.numerators).any():
        return in_derivatives(functional, 0, roster)
    return tuple(
        DeltaTerm(sympy.Rational(functional[at | coalition]), roster.members(coalition), roster.members(at))
        for at in sorted(places.tolist(), key=by_size)
        if functional[at | coalition]
    )
