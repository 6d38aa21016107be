"""What a user's function claims: pairs that are equal, and relations."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from types import FrameType
from typing import Any

import numpy as np
import sympy
from sympy.logic.boolalg import Boolean

from symbolic_st.errors import InputError
from symbolic_st.exact.form import UNIT, Form, Term
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.games.roster import Roster
from symbolic_st.theorems.conjectures.opaque import Relation
from symbolic_st.theorems.conjectures.replay import Traced
from symbolic_st.theorems.conjectures.scanning import returns_equality
from symbolic_st.theorems.linear.equations import CONSTANT, Vector
from symbolic_st.theorems.proof import RelationSign, Statement
from symbolic_st.theorems.tally import Dividends, holds

_SHAPES = (
    "The claim must return a pair (left, right) of values or of mappings, a relation (<= or >=), or a list of them"
)

# A run's outputs are three for each statement: its kind, and its sides. On numbers a relation is only true or false,
# which is written as 1 or 0 against 1.
_KINDS: tuple[RelationSign, ...] = ("=", ">=", "<=", "=", "=")
_PAIR, _TRUTH, _NOT_KNOWN = 0, 3, 4


def game_names(function: Callable[..., Any]) -> tuple[str, ...]:
    """A function takes one game for each argument that it needs. A lone game is called F."""
    names = argument_names(function)
    return names if len(names) > 1 else ("F",)


def argument_names(function: Callable[..., Any]) -> tuple[str, ...]:
    """Those of a decorated function are the wrapper's, unless that only hands its arguments on."""
    try:
        is_plain = inspect.isfunction(function) and not function.__code__.co_flags & inspect.CO_VARARGS
        parameters = inspect.signature(function, follow_wrapped=not is_plain).parameters.values()
    except (TypeError, ValueError):
        return ()
    return tuple(
        p.name for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    )


class TracedClaim(Traced):
    """With `for_each_game`, a function of one game is said of each. `source` is the user's code, if wrapped."""

    def __init__(
        self,
        claim: Callable[..., Any],
        roster: Roster,
        names: tuple[str, ...],
        for_each_game: bool = False,
        source: Callable[..., Any] | None = None,
    ) -> None:
        is_of_each = for_each_game and len(game_names(claim)) == 1

        def program(*games: Game) -> list[object]:
            answers = [claim(game) for game in games] if is_of_each else [claim(*games)]
            return list(chain.from_iterable(map(_outputs, answers)))

        super().__init__(program, roster, source or claim, names)
        if Form.of(_NOT_KNOWN) in (self.outputs or [])[::3]:
            self.doubt = self.doubt or "a relation between parameters cannot be decided"
        self.statements = _statements(self.outputs or [])
        compares_games = any(game.is_compared for game in self._games)
        if any(each.is_truth for each in self.statements) and (compares_games or returns_equality(source or claim)):
            raise InputError(
                f"{_SHAPES}; it returned a bool from == or !=. For equal games, return a pair for each coalition."
            )
        if self.outputs is None and self.record.has_tested_equality:
            with suppress(ArithmeticError):
                if type(claim(*self.games_of({})[: 1 if is_of_each else None])) is bool:
                    raise InputError(f"{_SHAPES}; it returned a bool. For `left == right`, return (left, right).")

    def statements_on(self, game: Dividends) -> tuple[list[Statement] | None, str | None]:
        """The statements with their exact values on games of numbers, if those can be had, and any reason for doubt."""
        outputs, doubt = self.replay(game)
        if outputs is None or (doubt and Form.of(_NOT_KNOWN) in outputs[::3]):
            return None, doubt
        statements = _statements(outputs)
        if doubt and any(each.is_truth for each in statements) and self._uses_floats(self.games_of(game)):
            return None, doubt
        return statements, doubt

    def affine(self, form: Form) -> Vector | None:
        """A traced value as an affine function of the games' values, if it is one with rational coefficients."""
        if not form.coefficients.keys() <= self._places.keys():
            return None
        return {self._places[term]: coefficient for term, coefficient in form.coefficients.items()}

    def statements_in_plain_symbols(self) -> list[Statement]:
        """With those of `generic`, which may be shown and kept."""
        return _statements(self.outputs_on([GenericGame(self.roster, name) for name in self.names]))

    @cached_property
    def _places(self) -> dict[Term, int]:
        return {UNIT: CONSTANT} | {symbol: place for place, symbol in enumerate(self.symbols)}

    def agrees(self, expected: list[Form], found: list[Form], rounded: list[bool], games: Sequence[Game]) -> bool:
        """A relation must be true on numbers exactly if its traced sides say so, unless SymPy has rounded there."""
        for start, traced in zip(range(0, len(found), 3), _statements(expected), strict=True):
            kind, part = found[start].rational, slice(start, start + 3)
            if traced.relation == "=" or kind == _PAIR:
                if not super().agrees(expected[part], found[part], rounded[part], games):
                    return False
            elif kind == _TRUTH:
                is_true = holds(traced.left, traced.relation, traced.right)
                if is_true not in (None, bool(found[start + 1])) and not self._uses_floats(games):
                    return False
        return True

    def _uses_floats(self, games: Sequence[Game]) -> bool:
        """A truth value does not show whether it comes from rounded numbers. So watch a run for SymPy's floats."""
        watched = {sympy.Float.__new__.__code__, sympy.Number.__float__.__code__, sympy.Expr.__float__.__code__}
        seen = []

        def watch(frame: FrameType, event: str, argument: object) -> None:
            if frame.f_code in watched:
                seen.append(event)

        earlier = sys.getprofile()
        sys.setprofile(watch)
        try:
            self.program(*games)
        finally:
            sys.setprofile(earlier if callable(earlier) else None)
        return bool(seen)


def _statements(outputs: list[Form]) -> list[Statement]:
    triples = zip(outputs[::3], outputs[1::3], outputs[2::3], strict=True)
    kinds = ((int(kind.rational or 0), left, right) for kind, left, right in triples)
    return [Statement(left, _KINDS[kind], right, is_truth=kind == _TRUTH) for kind, left, right in kinds]


def _outputs(returned: Any) -> list[object]:
    if returned is NotImplemented:
        raise TypeError("SymPy makes no relation of an opaque value; write <= or >=")
    if type(returned) is Relation:
        return [_KINDS.index(returned._sign), returned._left, returned._right]
    if _is_relation(returned):
        is_known = not isinstance(returned, Boolean) or returned in (sympy.true, sympy.false)
        return [_TRUTH, int(bool(returned)), 1] if is_known else [_NOT_KNOWN, 1, 1]
    if not _is_many(returned) or isinstance(returned, Mapping | set):
        raise InputError(f"{_SHAPES}; it returned a single value or a {type(returned).__name__}.")
    items = list(returned)
    if all(map(_is_relation, items)) and not (isinstance(returned, tuple) and {*map(type, items)} <= {bool, np.bool_}):
        return list(chain.from_iterable(map(_outputs, items)))
    if len(items) == 2 and not any(map(_is_many, items)) and not any(map(_cannot_be_a_value, items)):
        return [_PAIR, *items]
    if len(items) == 2 and all(isinstance(item, Mapping) for item in items):
        if items[0].keys() != items[1].keys():
            raise InputError("The two sides are mappings with different keys.")
        return [part for key in items[0] for part in (_PAIR, items[0][key], items[1][key])]
    is_statement = (_is_relation(item) or (isinstance(item, tuple) and len(item) == 2) for item in items)
    if isinstance(returned, tuple) or not all(is_statement):
        raise InputError(f"{_SHAPES}. To compare two lists, return list(zip(lefts, rights)).")
    return list(chain.from_iterable(map(_outputs, items)))


def is_one_value(thing: object) -> bool:
    return not _is_relation(thing) and not _is_many(thing)


def _is_relation(thing: object) -> bool:
    return _cannot_be_a_value(thing) or type(thing) in (bool, np.bool_)


def _cannot_be_a_value(thing: object) -> bool:
    return type(thing) is Relation or (issubclass(type(thing), Boolean) and not isinstance(thing, sympy.Expr))


def _is_many(thing: object) -> bool:
    return issubclass(type(thing), Iterable) and not isinstance(thing, str)
