"""A user's claim or premise: how many games it takes, and what its return value says."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from symbolic_st.errors import InputError, brief
from symbolic_st.games.coalitions import Roster, set_text
from symbolic_st.games.game import Game
from symbolic_st.indices.interactions import Interactions
from symbolic_st.theorems.witnesses import Dividends, described, games_of
from symbolic_st.tracing.formulas import TRUE, Compound, Formula, Relation
from symbolic_st.tracing.functions import Program, Replay, TracedFunction, expression_of
from symbolic_st.tracing.statement import Notation
from symbolic_st.tracing.values import Names, formula_of, is_truth_value

_SHAPES = "The claim must return a comparison such as `left == right`, a pair (left, right), or a list of these"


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


def of_all_games(function: Callable[..., Any], *games: Game) -> Formula:
    return _read(function(*games))


def of_each_game(function: Callable[..., Any], *games: Game) -> Formula:
    parts = [_read(function(game)) for game in games]
    return TRUE if set(parts) == {TRUE} else _all_of(parts)


class UsersFunction(TracedFunction):
    """Its games of numbers are given by their dividends."""

    def __init__(
        self,
        function: Callable[..., Any],
        roster: Roster,
        games: tuple[str, ...] = ("F",),
        names: Names | None = None,
        program: Program = of_all_games,
    ) -> None:
        super().__init__(function, program, roster, games, names)
        self.notation = Notation(roster, games, self.names.extremes)

    @property
    def omission(self) -> str | None:
        """Why its author may have meant more than it says. Then neither a proof nor a refutation would answer them."""
        if (dropped := self.dropped) is None:
            return None
        return (
            f"the comparison {self.notation.text(self.notation.formula(dropped))} was neither tested nor returned, as "
            "happens to `a` in `[a] and [b]`"
        )

    def require_a_comparison(self, role: str) -> None:
        if self.returned == TRUE and not (self.has_compared or self.doubt):
            raise InputError(
                f"The {role} compares nothing: it is true before any value of the game has been looked at. "
                "To Python, a pair or a list is true if it is not empty. Write `left == right`."
            )

    def games_at(self, dividends: Dividends) -> tuple[Game, ...]:
        return games_of(dividends, self.roster, len(self.games))

    def on(self, dividends: Dividends) -> Replay:
        def where() -> str:
            return described(games_of(dividends, self.roster, len(self.games)), self.games)

        return self.replay(frozenset(dividends.items()), partial(self.games_at, dividends), where)

    def repeats_on(self, dividends: Dividends | None) -> bool:
        if dividends is None:
            return self.repeats()
        return self.repeats(frozenset(dividends.items()), partial(self.games_at, dividends))


def _read(returned: Any) -> Formula:
    """A tuple of two values is an equation, and any other list or tuple means `and`."""
    if _is_a_comparison(returned):
        return _comparison(returned)
    if not _is_many(returned) or isinstance(returned, Mapping | set):
        raise InputError(f"{_SHAPES}; it returned {_kind_of(returned)}.")
    items = list(returned)
    if all(map(_is_a_comparison, items)):
        return _all_of(map(_comparison, items))
    if any(issubclass(type(item), Game) for item in items):
        raise InputError(
            "A side of the claim is a whole game. "
            "For equal games, write all(F[S] == G[S] for S in sst.subsets(F.players))."
        )
    if len(items) == 2 and not any(map(_is_many, items)):
        return Relation(expression_of(items[0]), "=", expression_of(items[1]))
    if len(items) == 2 and all(issubclass(type(item), Mapping) for item in items):
        return _equal_mappings(*items)
    are_statements = all(_is_a_comparison(item) or (isinstance(item, tuple) and len(item) == 2) for item in items)
    if isinstance(returned, tuple) or not are_statements:
        raise InputError(f"{_SHAPES}. To compare two lists, return list(zip(lefts, rights)).")
    return _all_of(map(_read, items))


def _all_of(parts: Iterable[Formula]) -> Formula:
    """Each part keeps its place, so that two runs can be compared. An empty list is not taken for a bare True."""
    return Compound("and", tuple(parts) or (TRUE,))


def _comparison(thing: Any) -> Formula:
    """In a plain run, one that holds a parameter is an object of SymPy's."""
    if is_truth_value(thing):
        return formula_of(thing)
    if not isinstance(thing, Relational):
        raise InputError(f"{_SHAPES}; it returned SymPy's {type(thing).__name__}.")
    return Relation(expression_of(thing.lhs), thing.rel_op.replace("==", "="), expression_of(thing.rhs))


def _equal_mappings(left: Mapping[Any, object], right: Mapping[Any, object]) -> Formula:
    if set(left) != set(right):
        raise InputError("The two sides are mappings with different keys.")
    key_text = set_text if isinstance(left, Interactions) else brief
    equations = [Relation(expression_of(left[key]), "=", expression_of(right[key]), key_text(key)) for key in left]
    return _all_of(equations)


def _kind_of(thing: object) -> str:
    if thing is None:
        return "None"
    return f"a single {type(thing).__name__}" if _is_many(thing) else "a single value"


def is_one_value(thing: object) -> bool:
    return not _is_a_comparison(thing) and not _is_many(thing)


def _is_a_comparison(thing: object) -> bool:
    """`isinstance` would ask a traced value for its type. To SymPy, a symbol is a Boolean too."""
    return is_truth_value(thing) or (issubclass(type(thing), Boolean) and not thing.is_Symbol)  # type: ignore[attr-defined]


def _is_many(thing: object) -> bool:
    return issubclass(type(thing), Iterable) and not issubclass(type(thing), str)
