"""The games of which a claim is made: the named classes, and the user's own premises."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.form import Form, Scalar
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.games.roster import Roster
from symbolic_st.theorems.conjectures.cases import Facts, Unknowns, rows_of
from symbolic_st.theorems.conjectures.claims import (
    UsersFunction,
    argument_names,
    game_names,
    of_all_games,
    of_each_game,
)
from symbolic_st.theorems.conjectures.classes import class_named, conditions, zero_or_one
from symbolic_st.theorems.linear.equations import Vector, weighted_sum
from symbolic_st.theorems.linear.region import SolverFault, broken_rows
from symbolic_st.theorems.proof import Fact
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import Formula, members, truth
from symbolic_st.tracing.functions import TracedGame, Unfinished

Given = str | Callable[..., Any] | Iterable[str | Callable[..., Any]]


def sorted_premises(given: Given | None, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Callable[..., Any]]]:
    """The names of the classes, and the functions."""
    items = [] if given is None else list(one_or_many(given))
    for item in items:
        if not isinstance(item, str) and not callable(item):
            raise InputError(
                f"given= holds {brief(item)}. A premise is the name of a class of games, or a function that returns "
                "what a claim returns."
            )
        if callable(item):
            _require_same_games(argument_names(item) or ("game",), names)
    classes = dict.fromkeys(class_named(item) for item in items if isinstance(item, str))
    return tuple(classes), [item for item in items if callable(item)]


def _require_same_games(own: tuple[str, ...], names: tuple[str, ...]) -> None:
    """Games are handed over by position, so a name must not suggest otherwise."""
    if len(own) not in (1, len(names)):
        raise InputError(f"A premise takes {len(own)} games, and the claim {len(names)}. Let it take one, or as many.")
    if any(name in names and (names.index(name), len(names)) != (place, len(own)) for place, name in enumerate(own)):
        raise InputError(
            f"A premise takes ({', '.join(own)}), and the claim ({', '.join(names)}). Give the premise the same "
            "arguments as the claim. If it is to hold for each game, give it one argument with a new name."
        )


class Premises:
    """A class, and a premise about one game, hold for each of the claim's games.

    A point gives the values of all games: that of T in game number g stands at g 2^n + T.
    """

    def __init__(self, given: Given | None, roster: Roster, names: tuple[str, ...]) -> None:
        self.roster, self.names, self.unknowns = roster, names, Unknowns(roster, names)
        self.classes, functions = sorted_premises(given, names)
        self._games = [TracedGame(roster, name) for name in names]
        self._rows_of_classes = [
            row
            for name in self.classes
            for number, game in enumerate(self._games)
            for each in conditions(name, roster.n)
            for row in rows_of(each.vector(number << roster.n), "=" * each.is_equation, partial(each.fact, game))
        ]
        self.functions: list[UsersFunction] = []
        self.formulas: list[Formula] = []
        """A premise that could not be traced is left out. A proof does without it, and a counterexample meets it."""
        for function in functions:
            self.functions.append(premise := self._traced(function))
            self.formulas += [] if premise.doubt else members("and", premise.statement)
        self.is_linear = not self.left_out and all(map(self.unknowns.is_linear, self.formulas))
        self.doubts: list[str] = []
        """Why a premise may not mean what it did on unknowns."""

    def __bool__(self) -> bool:
        return bool(self.classes or self.functions)

    @property
    def left_out(self) -> str | None:
        """Why a premise could not be traced."""
        return next((f"in a premise, {each.doubt}" for each in self.functions if each.doubt), None)

    @property
    def omission(self) -> str | None:
        return next((f"in a premise, {each.omission}" for each in self.functions if each.omission), None)

    def facts(self) -> tuple[Facts, Vector] | None:
        """All that the premises say, and a point that meets it. None if there is no such point."""
        names = (f"premise {number}" for number in range(1, len(self.formulas) + 1))
        facts = [Fact(name, name, formula) for name, formula in zip(names, self.formulas, strict=True)]
        facts += [fact for game in self._games if "simple" in self.classes for fact in zero_or_one(game)]
        known = Facts.none(self.unknowns).assuming(facts, self._rows_of_classes)
        if isinstance(known, Facts) and isinstance(example := known.solve(), Facts):
            return known, example.region.point
        return None

    def are_met(self, game: Dividends) -> bool:
        """On each game of the classes the user's premises are replayed, whether their traced form holds or not."""
        point = self.point_of(game)
        if broken_rows(self._rows_of_classes, point) or ("simple" in self.classes and set(point.values()) - {0, 1}):
            return False
        for function in self.functions:
            replay = function.on(game)
            if replay.doubt and not function.doubt:
                self.doubts.append(f"in a premise, {replay.doubt}")
            if replay.returned is None or not truth(replay.returned):
                return False
        return True

    def some_games(self, known: Facts) -> Iterator[Dividends]:
        """Seeded corners of the class and points between them, as few ordinary games meet a user's premises."""
        chance, region = random.Random(0), known.region
        places = sorted({place for row in region.rows for place in row.vector if place >= 0})
        earlier: Vector = {}
        for _ in range(limits.Effort.CORNERS_TRIED if places else 0):
            found = region.minimum({place: chance.choice((-2, -1, 1, 2)) for place in places}, enough=0)
            yield self.game_at(found.point)
            yield self.game_at(weighted_sum([(Fraction(1, 2), earlier), (Fraction(1, 2), found.point)]))
            earlier = found.point

    def games_in(self, cases: list[Any]) -> Iterator[Dividends]:
        """One in each of the first cases and of the last, in which the function may have failed."""
        for case in cases[: limits.Effort.CASES_REPLAYED] + cases[limits.Effort.CASES_REPLAYED :][-1:]:
            with suppress(Unfinished, SolverFault):
                if isinstance(found := case.solve(), Facts):
                    yield self.game_at(found.region.point)

    def point_of(self, game: Dividends) -> Vector:
        dividends = [game[key].rational if key in game else 0 for key in range(self.unknowns.count)]
        return self._transformed(dividends, 1)

    def game_at(self, point: Vector) -> Dividends:
        values = [point.get(key, 0) for key in range(self.unknowns.count)]
        return {key: Form.of(dividend) for key, dividend in self._transformed(values, -1).items()}

    def _transformed(self, numbers: list[Any], sign: int) -> dict[int, Scalar]:
        tables = object_array(numbers)
        for table in tables.reshape(len(self.names), -1):
            subset_sums(table, sign)
        return {key: number for key, number in enumerate(tables) if number}

    def _traced(self, function: Callable[..., Any]) -> UsersFunction:
        """One that reads no game may be true or false as it likes, say for one number of players."""
        program = of_each_game if len(game_names(function)) == 1 else of_all_games
        premise = UsersFunction(function, self.roster, self.names, self.unknowns.names, program)
        if premise.explore(Facts.none(self.unknowns)).doubt:  # It may rely on the classes and the earlier premises.
            with suppress(Unfinished, SolverFault):
                premise.explore(found[0] if (found := self.facts()) else None)
        if premise.has_read_a_game:
            premise.require_a_comparison("premise")
        return premise
