"""Values that name their players: those of Owen and Winter, and the weighted Shapley value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import prod
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.algebra import divide
from symbolic_st.exact.convert import meant_exactly
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Scalar, total
from symbolic_st.exact.intervals import is_positive
from symbolic_st.exact.text import exact_text
from symbolic_st.games.coalitions import Player, Roster, as_label, positions
from symbolic_st.indices.definitions import Unions, players_in, union_rows, weighted_order_rows
from symbolic_st.indices.index import Index, ListedDefinition
from symbolic_st.indices.shared import Division, SharedIndex


def owen(unions: Iterable[Any], name: str | None = None) -> Index:
    """The Owen value: the mean marginal contribution over the orders in which each union arrives together.

    The unions are the groups of a coalition structure, and must contain each player of the game exactly once. A union
    may itself be a list of unions, which gives Winter's value.

    >>> import symbolic_st as sst
    >>> dict(sst.interactions(sst.games.from_dividends({(1, 2, 3): 1}), owen([[1, 2], [3]])))
    {(): 0, (1,): 1/4, (2,): 1/4, (3,): 1/2}
    """
    with placed(f"unions={brief(unions)}"):
        tree = _read_unions(unions, depth=0)
        if not isinstance(tree, tuple):
            raise InputError("Give a list of unions, such as [[1, 2], [3]].")
        players = Roster(list(players_in(tree))).labels
    is_nested = any(isinstance(member, tuple) for union in tree if isinstance(union, tuple) for member in union)
    definition = ListedDefinition("orders that keep the unions together", partial(union_rows, tree))
    name = ("Winter value" if is_nested else "Owen value") if name is None else str(name)
    return SharedIndex(name, (), _AmongUnions(players, tree), (definition,), "first", f"sst.indices.owen({tree!r})")


def weighted_shapley(weights: Mapping[Player, object], name: str = "weighted Shapley value") -> Index:
    """The value that splits each dividend among its players in proportion to their weights.

    Each player of the game needs a weight. It must be positive, and may contain symbols.

    >>> import symbolic_st as sst
    >>> sst.interactions(sst.games.from_dividends({(1, 2): 1}), weighted_shapley({1: 2, 2: "w"}))[2]
    w/(w + 2)
    """
    if not hasattr(weights, "items"):
        raise InputError(f"weights={brief(weights)} must map each player to a weight, as {{1: 2, 2: 1}} does.")
    with placed(f"weights={brief(weights)}"):
        players = Roster([player for player, _ in weights.items()]).labels
    forms = {player: _read_weight(player, weight) for player, (_, weight) in zip(players, weights.items(), strict=True)}
    rows = partial(weighted_order_rows, forms.__getitem__)
    is_rational = all(form.rational is not None for form in forms.values())
    definition = ListedDefinition("orders drawn by weight", rows, is_rational)
    texts = {player: exact_text(form.expression()) for player, form in forms.items()}
    call = f"sst.indices.weighted_shapley({texts!r})"
    return SharedIndex(str(name), (), _InProportion(players, forms), (definition,), "first", call)


@dataclass(frozen=True)
class _AmongPlayers:
    players: tuple[Player, ...]

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        """A player's value is a mean of differences of two values."""
        return 2 if size else 1


@dataclass(frozen=True)
class _AmongUnions(_AmongPlayers):
    """A dividend is split equally among the unions that R meets, and so on within each."""

    unions: Unions

    def split(self, roster: Roster, order: int) -> Division:
        levels = dict(_levels(self.unions, roster, ()))

        def ways(coalition: int, carrier: int) -> int:
            if not coalition & carrier:
                return int(coalition == carrier)
            return prod(sum(bool(part & carrier) for part in parts) for parts in levels[coalition])

        return Division(ways, lambda count: LinearForm.of(Fraction(1, count)) if count else ZERO)


@dataclass(frozen=True)
class _InProportion(_AmongPlayers):
    weights: Mapping[Player, LinearForm]

    def split(self, roster: Roster, order: int) -> Division:
        weights = [self.weights[player] for player in roster.labels]

        def profile(coalition: int, carrier: int) -> tuple[int, int] | bool:
            return (coalition, carrier) if coalition & carrier and coalition != carrier else coalition == carrier

        def share(key: tuple[int, int] | bool) -> LinearForm:
            if isinstance(key, bool):
                return ONE if key else ZERO
            own, whole = (total(weights[player] for player in positions(mask)) for mask in key)
            if not whole:
                raise InputError(f"The weights of {roster.text(key[1])} add up to 0, so they are not all positive.")
            return divide(own, whole)

        return Division(profile, share)


def _levels(
    unions: Unions, roster: Roster, above: tuple[list[int], ...]
) -> Iterator[tuple[int, tuple[list[int], ...]]]:
    """Each player, with the parts of each union that the player is in."""
    if not isinstance(unions, tuple):
        yield roster.mask(unions), above
        return
    parts = [roster.mask(players_in(part)) for part in unions]
    for part in unions:
        yield from _levels(part, roster, (*above, parts))


def _read_unions(given: object, depth: int) -> Unions:
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return as_label(given)
    if hasattr(given, "items"):
        raise InputError("A union is a list of players or of unions, and not a mapping.")
    limits.require(depth + 1, limits.UNION_LEVELS, "levels of unions")
    if not (parts := tuple(_read_unions(part, depth + 1) for part in given)):
        raise InputError("A union needs at least one player.")
    return parts


def _read_weight(player: Player, weight: object) -> LinearForm:
    with placed(f"the weight of player {brief(player)}"):
        form = meant_exactly(weight)
        expression = form.expression()
        if expression.is_positive is False or not (form.symbols or is_positive(expression)):
            raise InputError(f"{exact_text(expression)} is not positive.")
    return form
