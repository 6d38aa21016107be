"""Games that are made from another by renaming, dropping or joining its players, or by taking complements."""

from collections.abc import Mapping
from functools import cached_property

import sympy

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import Form
from symbolic_st.games.coalitions import positions
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Coalition, Player, Roster, as_label

_DUAL = "dual game"


class DerivedGame(Game):
    """Each player stands for a coalition of the source. Values are looked up there when they are needed."""

    def __init__(self, kind: str, call: str, source: Game, members: Mapping[Player, int]) -> None:
        super().__init__(Roster(list(members)))
        self.kind, self._source, self._members, self._call = kind, source, list(members.values()), call
        self.in_decimals = source.in_decimals

    @cached_property
    def notation(self) -> str:
        source = self._source.notation
        is_one_word = source.isidentifier() or isinstance(self._source, DerivedGame)
        return f"{source}.{self._call}" if is_one_word else f"({source}).{self._call}"

    def at(self, coalition: int) -> Form:
        source, present = self._source, sum(self._members[player] for player in positions(coalition))
        if self.kind == _DUAL:
            return source.at(source.roster.everyone) - source.at(source.roster.everyone & ~present)
        return source.at(present)

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return self._source.terms

    @property
    def width(self) -> int:
        return self._source.width


def dual(game: Game) -> Game:
    return DerivedGame(_DUAL, "dual()", game, _singles(game))


def restricted(game: Game, players: Coalition) -> Game:
    kept = game.roster.mask(players)
    members = {player: bit for player, bit in _singles(game).items() if bit & kept}
    return DerivedGame("restricted game", f"restrict({game.roster.text(kept)})", game, members)


def merged(game: Game, players: Coalition, name: Player | None) -> Game:
    joined = game.roster.mask(players)
    if not joined:
        raise InputError("merge needs at least one player.")
    first = game.roster.members(joined)[0]
    members = [
        (p, joined if p == first else bit) for p, bit in _singles(game).items() if p == first or not bit & joined
    ]
    labels = Roster([p if p != first or name is None else as_label(name) for p, _ in members]).labels
    masks = {label: mask for label, (_, mask) in zip(labels, members, strict=True)}
    return DerivedGame("merged game", f"merge({game.roster.text(joined)})", game, masks)


def relabelled(game: Game, mapping: Mapping[Player, Player]) -> Game:
    if not isinstance(mapping, Mapping):
        raise InputError(f"mapping={brief(mapping)} must map old names of players to new ones.")
    game.roster.mask(list(mapping))
    labels = Roster([mapping.get(player, player) for player in game.players]).labels
    members = dict(zip(labels, _singles(game).values(), strict=True))
    sequence = game.players if members.keys() == set(game.players) else labels
    masks = {player: members[player] for player in sequence}
    return DerivedGame("relabelled game", f"relabel({brief(dict(mapping))})", game, masks)


def _singles(game: Game) -> dict[Player, int]:
    return {player: 1 << position for position, player in enumerate(game.players)}
