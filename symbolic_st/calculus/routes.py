"""The two sides of Theorem 3 for one coalition, as users call them."""

from collections.abc import Iterable

from symbolic_st import limits
from symbolic_st.calculus import lattice, multilinear, orders
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import dot, layered
from symbolic_st.exact.observer import Label
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.roster import Coalition, Player, labels_in


def permutation_average(game: Game, coalition: Coalition) -> Value:
    """The mean, over all n! orders of arrival, of δ_S F(the players who arrive before every member of S).

    >>> from symbolic_st.games import from_dividends
    >>> game = from_dividends({(1, 2, 3): "c"})
    >>> permutation_average(game, {1, 2}), integral_remainder(game, {1, 2})
    (c/3, c/3)
    """
    members = _non_empty(game, coalition)
    if (sums := game.sums_by_size(members)) is not None:
        mean = dot(sums, layered(list(map(Form.of, orders.shares_by_size(game.n, members.bit_count())))))
    else:
        limits.require(game.n, limits.LATTICE_PLAYERS, "players whose orders are counted", "Use shapley_taylor.")
        mean = game.evaluate(orders.mean_by_chains(game.n, lattice.chains(game.roster), members))
    return export(mean, lambda: Label(game.notation, "permutation_average", game.roster.members(members)))


def integral_remainder(game: Game, coalition: Coalition) -> Value:
    """The integral from 0 to 1 of k (1 - u)^(k - 1) Δ_S f(u, ..., u), where k = |S|."""
    members = _non_empty(game, coalition)
    size = members.bit_count()
    integral = multilinear.integrator(multilinear.taylor_kernel(size), game.n - size)(game.integrand(members))
    return export(integral, lambda: Label(game.notation, "integral_remainder", game.roster.members(members)))


def arrival_positions(game: Game, arrival: Iterable[Player]) -> list[int]:
    """An order of arrival as a user gave it, as positions."""
    if isinstance(arrival, set | frozenset):
        raise InputError("arrival= must be a list or a tuple: a set has no order.")
    labels = labels_in(arrival)
    if missing := game.roster.everyone & ~game.roster.mask(labels):
        raise InputError(f"An order of arrival names every player once; this leaves out {game.roster.text(missing)}.")
    return [game.roster.mask(label).bit_length() - 1 for label in labels]


def _non_empty(game: Game, coalition: Coalition) -> int:
    require_game(game)
    if members := game.roster.mask(coalition):
        return members
    raise InputError("The coalition needs at least one player. The index of ∅ is F(∅).")
