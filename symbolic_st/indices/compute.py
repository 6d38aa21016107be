"""Applying an index to a game."""

from collections.abc import Iterable
from functools import partial

from symbolic_st import limits
from symbolic_st.calculus.derivative import derivative
from symbolic_st.calculus.orders import predecessors
from symbolic_st.calculus.routes import arrival_positions
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import Form
from symbolic_st.exact.observer import Label, running
from symbolic_st.games.coalitions import class_count
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.roster import Coalition, Player
from symbolic_st.indices.catalogue import NAMED, STII, find
from symbolic_st.indices.index import Index
from symbolic_st.indices.result import Interactions


def interactions(
    game: Game, index: str | Index, order: int | None = None, *, coalitions: Iterable[Coalition] | None = None
) -> Interactions:
    """The exact values of an index, for all coalitions of at most `order` players or for the chosen ones only.

    The order may be left out for SV and BV, where it is 1, and for Moebius, Co-Moebius and Fourier, where it is n.

    >>> from symbolic_st.games import from_dividends, from_vector
    >>> crosses = from_dividends({1: 1, 2: 1, 3: 1, (1, 2, 3): "c"})
    >>> interactions(crosses, "STII", order=2)[1, 2], interactions(crosses, "SII", order=2)[1, 2]
    (c/3, c/2)
    >>> dict(interactions(from_vector([1, 2, 4, 10], "binary"), "Moebius"))
    {(): 1, (1,): 1, (2,): 3, (1, 2): 5}
    """
    require_game(game)
    index = find(index)
    order = index.order_for(game.roster, order)
    if coalitions is not None and (isinstance(coalitions, str) or not isinstance(coalitions, Iterable)):
        raise InputError(f"coalitions={brief(coalitions)} must be a list of coalitions.")
    chosen = None if coalitions is None else [game.roster.mask(coalition) for coalition in coalitions]
    compute = _IndexOnGame(
        index, game, order, all_at_once=chosen is None or len(chosen) > limits.Default.LONE_COALITIONS
    )
    has_alike_players = index.is_symmetric and len(set(game.classes)) < game.n
    largest = order if chosen is None else max((coalition.bit_count() for coalition in chosen), default=0)
    return Interactions(
        index.name,
        order,
        game.roster,
        compute,
        likeness=game.likeness if has_alike_players else int,
        chosen=chosen,
        width=game.width,
        baseline=game.at(0),
        seconds=partial(seconds_for_values, game, min(largest, order), index=index) if index.is_linear else None,
        in_decimals=game.in_decimals,
        label=_label(game, index.name, order if index.orders == "any" else None, index in NAMED),
    )


def _label(game: Game, name: str, order: int | None, is_built_in: bool = False) -> Label | None:
    return Label(game.notation, name, order=order, is_built_in=is_built_in) if running.get() else None


def seconds_for_values(game: Game, order: int, count: int, index: Index = STII) -> float:
    """Coalitions that are alike are computed once, and then only looked up."""
    distinct = count if count == 1 or not index.is_symmetric else min(count, class_count(game.classes, order))
    return index.seconds(game, max(order, 1), distinct) + 1.3e-5 * (count - distinct)


def shapley_taylor(game: Game, order: int, *, arrival: Iterable[Player] | None = None) -> Interactions:
    """The exact values of the Shapley-Taylor index, for all coalitions of at most `order` players.

    The index is a mean over all orders in which the players can arrive. With `arrival`, a list of all players, the
    result is for that one order of arrival instead.

    >>> from symbolic_st.games import from_dividends
    >>> game = from_dividends({(1,): 1, (1, 2, 3): "c"})
    >>> shapley_taylor(game, order=2)[1, 2], shapley_taylor(game, order=2, arrival=[3, 1, 2])[1, 2]
    (c/3, c)
    """
    if arrival is None:
        return interactions(game, STII, order)
    require_game(game)
    order, sequence = game.roster.order(order), arrival_positions(game, arrival)

    compute = partial(_for_one_order, game, order, sequence)
    label = _label(game, f"STII[{', '.join(str(game.players[position]) for position in sequence)}]", order)
    return Interactions(
        "STII for one order",
        order,
        game.roster,
        compute,
        baseline=game.at(0),
        in_decimals=game.in_decimals,
        label=label,
    )


def _for_one_order(game: Game, order: int, arrival: list[int], coalition: int) -> Form:
    return derivative(game, coalition, predecessors(arrival, coalition) if coalition.bit_count() == order else 0)


class _IndexOnGame:
    """The function from S to I(S). It is pickled as the index and the game."""

    def __init__(self, index: Index, game: Game, order: int, all_at_once: bool) -> None:
        self._arguments = index, game, order, all_at_once
        self._value = index.on(game, order, all_at_once=all_at_once)

    def __call__(self, coalition: int) -> Form:
        return self._value(coalition)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _IndexOnGame, self._arguments
