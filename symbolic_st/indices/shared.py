"""The general linear index: each coalition gets a share of each dividend, which need not go by sizes alone."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import Form, Scalar, total
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player, Roster
from symbolic_st.indices import dividends
from symbolic_st.indices.index import Caveats, Definition, Index, ListedDefinition, OrdersTaken


@dataclass(frozen=True)
class Division:
    """How the dividends are split, among given players and at a given order."""

    profile: Callable[[int, int], Hashable]
    """From S and R to all that the share of S in the dividend of R depends on."""
    share: Callable[..., Form]
    """From a profile to that share."""


class Sharing(Protocol):
    """A rule for splitting dividends. It pickles."""

    @property
    def players(self) -> tuple[Player, ...] | None:
        """Those whom the rule names. If it names none, it treats all players alike."""

    def split(self, roster: Roster, order: int) -> Division: ...

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        """As `Index.total_weight`."""

    def seconds(self, n: int, order: int, carriers: int, count: int, width: int) -> float:
        """The forecast for working out the shares of `count` coalitions in so many dividends, and applying them."""


@dataclass(frozen=True, repr=False, eq=False)
class SharedIndex(Index):
    """I(S) = Σ_R share(S, R) δ_R F(∅), over all R, for |S| <= k."""

    is_linear = True

    name: str
    spelt_out: tuple[str, ...]
    sharing: Sharing
    definitions: tuple[Definition | ListedDefinition, ...] = ()
    orders: OrdersTaken = "any"
    call: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", self.sharing.players)
        object.__setattr__(self, "is_symmetric", self.sharing.players is None)

    @property
    def caveats(self) -> Caveats:
        return getattr(self.sharing, "caveats", Caveats())

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], Form]:
        self.require_players(game.roster)
        dividends.require_reach(game, self.name)
        split = self.sharing.split(game.roster, order)
        share, layers = cache(split.share), cache(lambda: dividends.layers_of(game))

        def value(coalition: int) -> Form:
            parts = []
            for unit, by_carrier in layers():
                alike = defaultdict(list)
                for carrier, dividend in by_carrier.items():
                    alike[split.profile(coalition, carrier)].append(dividend)
                shared = (multiply(dividends.added(group), share(key)) for key, group in alike.items() if share(key))
                parts.append(multiply(total(shared), unit))
            return total(parts)

        return value

    def seconds(self, game: Game, order: int, count: int) -> float:
        work = dividends.work_for(game)
        count = min(count, 10**18)  # So that it fits a float.
        shares = self.sharing.seconds(game.n, order, work.carriers, count, game.width)
        return work.once + count * work.each_value + shares

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        return self.sharing.total_weight(n, order, size)
