"""The general linear index: each coalition gets a share of each dividend, which need not go by sizes alone."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from math import comb
from typing import Any, Protocol

from symbolic_st import limits, progress
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import ONE, LinearForm, Scalar, total
from symbolic_st.exact.layers import subset_sums
from symbolic_st.exact.polynomials import on_sizes
from symbolic_st.games.coalitions import Player, Roster
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Combination, Game
from symbolic_st.indices.index import Caveats, Definition, Index, ListedDefinition, OrdersTaken


@dataclass(frozen=True)
class Division:
    """How the dividends are split, among given players and at a given order."""

    profile: Callable[[int, int], Hashable]
    """From S and R to all that the share of S in the dividend of R depends on."""
    share: Callable[..., LinearForm]
    """From a profile to that share."""


class Sharing(Protocol):
    """A rule for splitting dividends. It pickles."""

    @property
    def players(self) -> tuple[Player, ...] | None:
        """Those whom the rule names. If it names none, it treats all players alike."""

    def split(self, roster: Roster, order: int) -> Division: ...

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        """As `Index.total_weight`."""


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

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        self.require_players(game.roster)
        require_reach(game, self.name)
        split = self.sharing.split(game.roster, order)
        share, layers = cache(split.share), cache(lambda: layers_of(game))

        def value(coalition: int) -> LinearForm:
            parts = []
            for unit, by_carrier in layers():
                alike = defaultdict(list)
                for carrier, dividend in progress.track(by_carrier.items(), len(by_carrier), "dividends"):
                    alike[split.profile(coalition, carrier)].append(dividend)
                groups = progress.track(alike.items(), len(alike), "shares")
                shared = (multiply(added(group), share(key)) for key, group in groups if share(key))
                parts.append(multiply(total(shared), unit))
            return total(parts)

        return value

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        return self.sharing.total_weight(n, order, size)


DividendLayers = list[tuple[LinearForm, Mapping[int, Any]]]
"""The dividend of R is the sum of unit * entries[R]. In one layer the entries are all integers, or all forms."""


def layers_of(game: Game) -> DividendLayers:
    if (listed := _listed(game)) is not None:
        return listed
    result: DividendLayers = []
    for unit, table in game.layers():
        entries = subset_sums(table.copy(), -1).tolist()
        result.append((unit, {carrier: entry for carrier, entry in enumerate(entries) if entry}))
    return result


def added(entries: Sequence[Any]) -> LinearForm:
    """The sum of some entries of one layer."""
    return total(entries) if isinstance(entries[0], LinearForm) else LinearForm.of(sum(entries))


def require_reach(game: Game, index: str) -> None:
    if _listed(game) is None:
        what = f"players for {index}, which needs every value of the game"
        limits.require(game.n, limits.TABLE_PLAYERS, what, "Give the game by its dividends.")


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


OutsideWeight = Callable[[int, int, int, int], Scalar]
"""From n, k, |S| and |R - S|."""


class ByOverlap:
    """A `Sharing` for which a subclass gives the share."""

    players = None

    def share(self, n: int, order: int, size: int, inside: int, outside: int) -> Scalar:
        raise NotImplementedError

    def split(self, roster: Roster, order: int) -> Division:
        return Division(_overlap, lambda sizes: LinearForm.of(self.share(roster.n, order, *sizes)))

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        shares = [[self.share(n, order, size, a, b) for b in range(n - size + 1)] for a in range(size + 1)]
        by_outside = zip(*map(on_sizes, shares), strict=True)
        return sum(
            comb(size, inside) * comb(n - size, outside) * max(weight, -weight)
            for outside, column in enumerate(by_outside)
            for inside, weight in enumerate(on_sizes(column))
        )


@dataclass(frozen=True)
class Generalized(ByOverlap):
    """F(T ∪ S) - F(T) holds the dividend of R if R meets S, and T holds the rest of R. I(∅) is F(∅)."""

    weight: OutsideWeight

    def share(self, n: int, order: int, size: int, inside: int, outside: int) -> Scalar:
        if not size:
            return int(not outside)
        return self.weight(n, order, size, outside) if inside else 0


@lru_cache(maxsize=2**12)
def joint_weight(n: int, k: int, s: int, outside: int) -> Scalar:
    q = _joint_coefficients(n, k)
    return sum(comb(n - s - outside, t - outside) * q[t] for t in range(outside, n - s + 1))


@lru_cache(maxsize=4)
def _joint_coefficients(n: int, k: int) -> list[Fraction]:
    """Harris, Pymar and Rowat, "Joint Shapley values: a measure of joint feature importance", ICLR 2022."""
    q: list[Fraction] = []
    for t in range(n):
        progress.tick()
        before = sum(comb(t, s) * q[s] for s in range(max(t - k, 0), t)) if t else 1
        q.append(Fraction(before) / sum(comb(n - t, s) for s in range(1, min(k, n - t) + 1)))
    return q


def _overlap(coalition: int, carrier: int) -> tuple[int, int, int]:
    return coalition.bit_count(), (carrier & coalition).bit_count(), (carrier & ~coalition).bit_count()
