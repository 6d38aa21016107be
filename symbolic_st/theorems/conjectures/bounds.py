"""The least and the greatest value of a linear quantity on a class of games."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import sympy

from symbolic_st import limits, progress
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import ZERO, LinearForm, Scalar
from symbolic_st.exact.observer import Unknown
from symbolic_st.games.game import Game
from symbolic_st.theorems.conjectures.cases import Facts
from symbolic_st.theorems.conjectures.claims import UsersFunction, game_names, is_one_value
from symbolic_st.theorems.conjectures.counterexamples import several_games, trial_games, with_normalised
from symbolic_st.theorems.conjectures.premises import Given, Premises
from symbolic_st.theorems.conjectures.prove import generic_game_for
from symbolic_st.theorems.coverage import every_game, games_text
from symbolic_st.theorems.linear.equations import CONSTANT, value_at
from symbolic_st.theorems.linear.region import SolverFault
from symbolic_st.theorems.proof import Fact
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import Compound, Expression, Formula, Relation
from symbolic_st.tracing.functions import DOES_NOT_REPEAT, TOO_MANY_CASES, Unfinished, expression_of

_QUANTITY = "quantity"
_VALUE = Expression(LinearForm({Unknown(_QUANTITY, 0): 1}))


@dataclass(frozen=True)
class Bounds(Displayable):
    """The least and the greatest value of a quantity. If it takes several games, each `_game` is a tuple of them."""

    low: Value
    """-oo if there is no least value."""
    high: Value
    """oo if there is no greatest value."""
    low_game: Game | tuple[Game, ...] | None
    """A game of the class that reaches `low`, if any does."""
    high_game: Game | tuple[Game, ...] | None
    """A game of the class that reaches `high`, if any does."""
    scope: str
    """The class of games, in words."""
    names: tuple[str, ...]
    """The names of the quantity's games."""
    quantity: str
    """What is bounded, such as SV(1) - BV(1). It is empty for a function that goes by cases."""

    def __repr__(self) -> str:
        return str(self)


@progress.job("Finding these bounds", "Try fewer players.")
def bounds(quantity: Callable[..., Any], n: int, *, given: Given | None = None) -> Bounds:
    """The least and the greatest value of a quantity on the games with n players that meet the premises.

    `quantity` is a function of one game or more, and returns one value. It may use all that a linear claim may, such as
    `abs` and `max`. `given` states the premises, as in `prove`. Both bounds are exact. Each comes with a game that
    reaches it, unless it is infinite or a strict inequality keeps the games from reaching it.

    >>> from symbolic_st import interactions
    >>> found = bounds(lambda F: interactions(F, "SV")[1] - interactions(F, "BV")[1], n=4, given="capacity")
    >>> found.low, found.high
    (-1/4, 1/8)
    """
    if not callable(quantity):
        raise InputError(f"quantity={brief(quantity)} must be a function of a game.")
    if isinstance(n, Iterable) and not isinstance(n, str):
        raise InputError(f"n={brief(n)} must be one number of players.")
    names = game_names(quantity)
    game = generic_game_for("bounds", n, len(names))
    premises = Premises(given, game.roster, names)
    traced = UsersFunction(quantity, game.roster, names, premises.unknowns.names, _against_zero)
    try:
        (low, at_low), (high, at_high) = _ends(traced, premises)
    except (Unfinished, SolverFault) as error:
        raise InputError(f"No bounds can be given: {error}.") from None
    repeats = all(each.repeats_on(at_low or at_high) for each in (traced, *premises.functions))
    _require_no_doubt(*premises.doubts, None if repeats else DOES_NOT_REPEAT)
    games = [None if at is None else traced.games_at(at) for at in (at_low, at_high)]
    low_game, high_game = (each[0] if each and len(names) == 1 else each for each in games)
    scope = every_game(game.n, games_text(len(names), premises.classes, bool(premises.functions)))
    returned, notation = traced.returned, traced.notation
    text = notation.text(notation.expression(returned.left)) if isinstance(returned, Relation) and returned.key else ""
    return Bounds(low, high, low_game, high_game, scope, names, text)


def _against_zero(quantity: Callable[..., Any], *games: Game) -> Formula:
    if not is_one_value(value := quantity(*games)):
        raise InputError("The quantity must return one value, such as F[1] - F[2].")
    return Relation(expression_of(value), "=", Expression(ZERO), key=_QUANTITY)


def _equal_to_the_value(formula: Formula) -> Formula:
    """The same cases, in each of which the quantity is `_VALUE` and not 0."""
    if isinstance(formula, Compound):
        return Compound(formula.word, tuple(map(_equal_to_the_value, formula.parts)))
    return replace(formula, right=_VALUE) if formula.key == _QUANTITY else formula


def _ends(traced: UsersFunction, premises: Premises) -> list[tuple[Value, Dividends | None]]:
    if (found := premises.facts()) is None:
        raise InputError("No game meets the premises, so there are no bounds.")
    known, n = found[0], traced.roster.n
    traced.explore(known)
    _require_no_doubt(traced.omission, premises.omission, premises.left_out)
    trials = several_games(with_normalised(trial_games(n, every_unanimity_game=False)), n, len(traced.games))
    _require_no_doubt(traced.doubt, *(traced.on(game).doubt for game in trials if premises.are_met(game)))
    if not (premises.is_linear and premises.unknowns.is_linear(traced.statement)):
        what = "the quantity" if premises.is_linear else "a premise"
        raise InputError(
            f"Sharp bounds need linear functions of the game with rational coefficients, and {what} is not one."
        )
    facts = known.assuming([Fact(_QUANTITY, _QUANTITY, _equal_to_the_value(traced.statement))])
    if not isinstance(facts, Facts):
        raise SolverFault("the quantity seems to have no value")
    return [_end(sign, facts, traced, premises) for sign in (1, -1)]


def _end(sign: int, facts: Facts, traced: UsersFunction, premises: Premises) -> tuple[Value, Dividends | None]:
    """A proof that no case goes lower shows that it is a bound, and the user's function that a game reaches it."""
    value = Expression(_VALUE.form * sign)
    least = _infimum(value, facts)
    if least is None:
        return -sign * sympy.oo, None
    reached = facts.against(Relation(value, ">", Expression(LinearForm.of(least))))
    if not isinstance(reached, Facts):
        return export(LinearForm.of(sign * least)), None
    game = premises.game_at(reached.region.point)
    replay = traced.on(game)
    _require_no_doubt(replay.doubt, None if premises.are_met(game) else "the extreme game does not meet the premises")
    if not isinstance(replay.returned, Relation) or replay.returned.left.form != LinearForm.of(sign * least):
        raise SolverFault("the quantity has another value on the extreme game")
    return export(LinearForm.of(sign * least)), game


def _infimum(value: Expression, facts: Facts) -> Scalar | None:
    """Take the least value in one case, and look for a case with a lower one. None if it falls for ever."""
    cost, least, case = facts.unknowns.vector(value.form), None, facts.solve()
    for _ in range(limits.CASES):
        if not isinstance(case, Facts):
            if least is None:
                raise SolverFault("the quantity seems to have no value")
            return least
        region = case.convex_part()
        found = region.minimum(cost)
        if found.ray is not None:
            if any(value_at(row.vector, found.ray) < row.vector.get(CONSTANT, 0) for row in region.rows):
                raise SolverFault("the direction in which the quantity seems unbounded leaves the class")
            if value_at(cost, found.ray) >= 0:
                raise SolverFault("the quantity does not grow in the direction in which it seems unbounded")
            return None
        if any(value_at(row.vector, found.point) < 0 for row in region.rows):
            raise SolverFault("the extreme game does not meet the premises")
        least = value_at(cost, found.point)
        case = facts.against(Relation(value, ">=", Expression(LinearForm.of(least))))
    raise Unfinished(TOO_MANY_CASES)


def _require_no_doubt(*doubts: str | None) -> None:
    if doubt := next(filter(None, doubts), None):
        raise InputError(f"No bounds can be given: {doubt}.")
