"""A user's own axiom: a function of an index and of games, which returns what a claim for `prove` returns."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.form import LinearForm
from symbolic_st.games.game import Game, require_game
from symbolic_st.indices.index import Index
from symbolic_st.indices.interactions import Interactions, interactions
from symbolic_st.theorems.axioms.claims import ABOUT_ALL_GAMES
from symbolic_st.theorems.axioms.evaluation import NOT_DECLARED_LINEAR
from symbolic_st.theorems.axioms.statements import NAMED_AXIOMS, Axiom
from symbolic_st.theorems.claim_names import NAMES, claim_key
from symbolic_st.theorems.conjectures.claims import game_names
from symbolic_st.theorems.conjectures.prove import check_claim
from symbolic_st.theorems.runner import Case, Claim, Obstacle, Route
from symbolic_st.theorems.tally import Tally


class IndexArgument(Index):
    """What an axiom gets first. `I(game)` is the index's values, at the order k or at n if the game is smaller."""

    def __init__(self, index: Index, order: int) -> None:
        self.name, self.order, self._index = index.name, order, index

    def __call__(self, game: Game, order: int | None = None) -> Interactions:
        require_game(game)
        return interactions(game, self._index, min(self.order, game.n) if order is None else order)

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        return self._index.on(game, order, all_at_once=all_at_once)


@dataclass(frozen=True)
class UsersAxiom:
    name: str
    function: Callable[..., Any]

    def about(self, index: Index, order: int) -> Callable[..., Any]:
        """The axiom as a claim about games alone. One that is about particular games ignores the one it gets."""
        claim = partial(self.function, IndexArgument(index, order))
        if not any(p.default is p.empty for p in inspect.signature(claim).parameters.values()):
            claim = partial(_without_a_game, claim)
        return claim

    def claim(self) -> Claim:
        route = Route("opaque values", self._check, self._obstacle, unit="pairs")
        return Claim(self.name, ("left", "right"), (route,), of_any_index=True)

    def _obstacle(self, case: Case) -> Obstacle | None:
        if not case.is_generic:
            return ABOUT_ALL_GAMES
        if case.n > limits.CONJECTURE_PLAYERS:
            return Obstacle(f"a user's axiom takes up to {limits.CONJECTURE_PLAYERS} players")
        return None

    def _check(self, case: Case, tally: Tally) -> None:
        claim = self.about(case.index, case.order)
        limits.require(len(game_names(claim)), limits.CONJECTURE_GAMES, "games in one axiom")
        check_claim(claim, [], case, tally)
        if not (case.index.is_linear or case.index.function):  # Its own code sees through opaque values.
            tally.doubt = tally.doubt or NOT_DECLARED_LINEAR


def users_axioms(functions: Iterable[Any], taken: Iterable[str]) -> list[UsersAxiom]:
    """Each under the name of its function, with a number if that is taken."""
    names, axioms = set(taken), []
    for function in functions:
        try:
            inspect.signature(function).bind_partial("the index")
        except (TypeError, ValueError):
            raise InputError(
                f"{brief(function)} is no axiom. Give a function axiom(I, F) of an index and a game."
            ) from None
        name = first = getattr(function, "__name__", "<lambda>").replace("<lambda>", "my axiom").replace("_", "-")
        number = 1
        while name in names:
            number += 1
            name = f"{first} {number}"
        names.add(name)
        axioms.append(UsersAxiom(name, function))
    return axioms


def sorted_claims(claims: Iterable[Any]) -> tuple[list[str], list[UsersAxiom]]:
    """What `verify` was asked for: the names of built-in claims, each once, and the user's own axioms."""
    asked = list(claims)
    names = dict.fromkeys(claim_key(each) for each in asked if not callable(each))
    return list(names), users_axioms(filter(callable, asked), NAMES)


def _without_a_game(claim: Callable[[], Any], game: Game) -> Any:
    return claim()


def chosen_axioms(axioms: Any) -> dict[str, Axiom | UsersAxiom]:
    """From names and functions, each under its name."""
    listed = list(one_or_many(axioms))
    own = iter(users_axioms((each for each in listed if not isinstance(each, str)), NAMED_AXIOMS))
    chosen: dict[str, Axiom | UsersAxiom] = {}
    for each in listed:
        if not isinstance(each, str):
            axiom = next(own)
            chosen[axiom.name] = axiom
        elif claim_key(each) in NAMED_AXIOMS:
            chosen[claim_key(each)] = NAMED_AXIOMS[claim_key(each)]
        else:
            raise InputError(f"The axiom {brief(each)} must be a function, or one of {', '.join(NAMED_AXIOMS)}.")
    return chosen
