"""Applying an index to a game."""

from collections.abc import Iterable

from symbolic_st.calculus.derivative import derivative
from symbolic_st.calculus.orders import predecessors
from symbolic_st.calculus.routes import arrival_positions
from symbolic_st.exact.form import Form
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.roster import Player
from symbolic_st.indices.catalogue import MOEBIUS, STII
from symbolic_st.indices.result import Interactions


def shapley_taylor(game: Game, order: int, *, arrival: Iterable[Player] | None = None) -> Interactions:
    """The Shapley-Taylor index of order k or, with `arrival`, the index for that one order of arrival.

    >>> from symbolic_st.games import from_dividends
    >>> game = from_dividends({(1,): 1, (1, 2, 3): "c"})
    >>> shapley_taylor(game, order=2)[1, 2], shapley_taylor(game, order=2, arrival=[3, 1, 2])[1, 2]
    (c/3, c)
    """
    require_game(game)
    order = game.roster.order(order)
    if arrival is None:
        return Interactions("STII", order, game.roster, STII.on(game, order), likeness=game.likeness, width=game.width)
    sequence = arrival_positions(game, arrival)

    def value(coalition: int) -> Form:
        return derivative(game, coalition, predecessors(sequence, coalition) if coalition.bit_count() == order else 0)

    return Interactions("STII for one order", order, game.roster, value)


def moebius(game: Game) -> Interactions:
    """The Moebius coefficients δ_S F(∅) of all coalitions, which are also called dividends.

    >>> from symbolic_st.games import from_vector
    >>> dict(moebius(from_vector([1, 2, 4, 10], "binary")))
    {(): 1, (1,): 1, (2,): 3, (1, 2): 5}
    """
    require_game(game)
    return Interactions("Moebius", game.n, game.roster, MOEBIUS.on(game, game.n), width=game.width)
