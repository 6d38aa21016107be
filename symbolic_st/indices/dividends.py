"""A game's dividends: as they are, if the game is given by them, and otherwise from all its values."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from symbolic_st import limits
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import ONE, Form, total
from symbolic_st.exact.layers import subset_sums
from symbolic_st.games.combination import Combination
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.games.tabulated import TabulatedGame

DividendLayers = list[tuple[Form, Mapping[int, Any]]]
"""The dividend of R is the sum of unit * entries[R]. In one layer the entries are all integers, or all forms."""


class DividendWork(NamedTuple):
    carriers: int
    once: float
    """The seconds to find the dividends."""
    each_value: float
    """The seconds to go through them, and to hand the sum to the user."""


def layers_of(game: Game) -> DividendLayers:
    if (listed := _listed(game)) is not None:
        return listed
    result: DividendLayers = []
    for unit, table in game.layers():
        entries = subset_sums(table.copy(), -1).tolist()
        result.append((unit, {carrier: entry for carrier, entry in enumerate(entries) if entry}))
    return result


def added(entries: Sequence[Any]) -> Form:
    """The sum of some entries of one layer."""
    return total(entries) if isinstance(entries[0], Form) else Form.of(sum(entries))


def require_reach(game: Game, index: str) -> None:
    if _listed(game) is None:
        what = f"players for {index}, which needs every value of the game"
        limits.require(game.n, limits.TABLE_PLAYERS, what, "Give the game by its dividends.")


def work_for(game: Game) -> DividendWork:
    if (listed := _listed(game)) is not None:
        carriers = sum(len(entries) for _, entries in listed)
        terms = sum(len(entry) for _, entries in listed for entry in entries.values())
        return DividendWork(carriers, 0, 2e-5 + 1e-6 * carriers + 2e-6 * terms + _export(game.width))
    n = min(game.n, limits.ARRAY_PLAYERS)  # More are refused for their number.
    if not isinstance(game, TabulatedGame):
        one_value = 5e-5 * game.width + max(game.counting_seconds(1, 2) - game.counting_seconds(1, 1), 0)
        return DividendWork(2**n, one_value * 2**n, 1e-6 * game.width * 2**n + _export(game.width))
    costs = game.costs(1)
    terms = min(costs.terms * 2**n, int(costs.terms_in_an_entry * 3**n))  # In all the dividends together.
    one_pass = 2**n * (costs.addition + 6e-7 * costs.layers) + terms * costs.term_addition
    transform = n * (2**n * costs.addition + terms * costs.term_addition)
    return DividendWork(2**n, costs.reading + transform + one_pass, one_pass + costs.value)


def _export(width: int) -> float:
    return 4e-5 * width


def _listed(game: Game) -> DividendLayers | None:
    if isinstance(game, DividendGame):
        return [(ONE, game.dividends)]
    if not isinstance(game, Combination):
        return None
    result: DividendLayers = []
    for factor, part in game.parts:
        if part.players != game.players or (layers := _listed(part)) is None:
            return None
        result += [(multiply(factor, unit), entries) for unit, entries in layers]
    return result
