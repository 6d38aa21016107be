"""The discrete derivative δ_S F(T) and the Moebius coefficients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.layers import Array, Functional
from symbolic_st.games.coalitions import Coalition, Player, Roster, by_size, submasks, subset_array
from symbolic_st.games.game import Game, require_game

Sign = Callable[[int, int], int]


def alternating(size: int, present: int) -> int:
    """The sign of F(T ∪ W) in δ_S F(T), from |S| and |W|."""
    return -1 if (size - present) % 2 else 1


@lru_cache(maxsize=2)  # One S is often taken at many T in a row.
def signed_corners(coalition: int, sign: Sign = alternating) -> Sequence[tuple[int, int]]:
    """Each subset W of S, after its sign."""
    size = coalition.bit_count()
    return [(sign(size, corner.bit_count()), corner) for corner in submasks(coalition)]


def derivative(game: Game, coalition: int, at: int = 0, sign: Sign = alternating) -> LinearForm:
    limits.require(coalition.bit_count(), limits.DERIVATIVE_MEMBERS, "players in S, where δ_S has 2^|S| terms")
    return combine([(s, game.at(at | corner)) for s, corner in signed_corners(coalition, sign)])


def weighted_derivatives(n: int, coalition: int, places: Array, weights: Array, sign: Sign = alternating) -> Functional:
    """Σ_i weights[i] δ_S F(places[i]), for distinct places outside S."""
    corners = subset_array(coalition)
    size = coalition.bit_count()
    signs = np.array([sign(size, present) for present in range(size + 1)])[np.bitwise_count(corners)]
    numerators = np.zeros(1 << n, dtype=weights.dtype)
    numerators[corners[:, None] | places] = signs.astype(weights.dtype)[:, None] * weights
    return Functional(numerators)


def at_empty_set(n: int, coalition: int, sign: Sign = alternating) -> Functional:
    """δ_S F(∅)."""
    return weighted_derivatives(n, coalition, np.array([0]), np.array([1]), sign)


def disjoint_masks(game: Game, coalition: Coalition, at: Coalition) -> tuple[int, int]:
    require_game(game)
    members, place = game.roster.mask(coalition), game.roster.mask(at)
    if members & place:
        raise InputError(f"δ_S F(T) needs S and T disjoint, but both contain {game.roster.text(members & place)}.")
    return members, place


def delta(game: Game, coalition: Coalition, at: Coalition = ()) -> Value:
    """The discrete derivative δ_S F(T) = Σ_{W ⊆ S} (-1)^(|S| - |W|) F(T ∪ W).

    S is `coalition` and T is `at`. At T = ∅, the default, this is the dividend of S, or its Moebius coefficient.

    >>> from symbolic_st.games import generic
    >>> delta(generic(3), {1, 2}, at={3})
    F(1,2,3) - F(1,3) - F(2,3) + F(3)
    """
    masks = disjoint_masks(game, coalition, at)
    return export(derivative(game, *masks), lambda: game.label(*masks))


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
