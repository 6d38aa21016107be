"""The games of which a claim is made: the named classes, and the user's own premises."""

import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from symbolic_st import limits, recheck
from symbolic_st.calculus.derivative import derivative, signed_corners
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.form import ZERO, LinearForm, Scalar, total
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.games.coalitions import Roster, everyone, of_size, positions, submasks
from symbolic_st.theorems.conjectures.cases import Facts, Unknowns, rows_of
from symbolic_st.theorems.conjectures.claims import (
    UsersFunction,
    argument_names,
    game_names,
    of_all_games,
    of_each_game,
)
from symbolic_st.theorems.linear.equations import CONSTANT, Vector, in_whole_numbers, quotient, weighted_sum
from symbolic_st.theorems.linear.region import SolverFault, broken_rows
from symbolic_st.theorems.proof import Fact
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import Compound, Expression, Formula, Relation, members, truth
from symbolic_st.tracing.functions import TracedGame, Unfinished

_CASES_REPLAYED = 32  # Of a claim, for each of which its function is run on a game of numbers.
_CORNERS_TRIED = 6  # Of a class of games, for a claim that is not linear.
_NAMES = (
    *("zero-at-empty", "monotone", "capacity", "simple", "convex", "submodular", "totally-monotone"),
    *("superadditive", "subadditive", "symmetric", "constant-sum", "bounded"),
)
_OTHER_NAMES = {"supermodular": "convex", "additive": "1-additive", "monotonic": "monotone"}


def class_named(name: str) -> str:
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    key = _OTHER_NAMES.get(key, key)
    if key not in _NAMES and not re.fullmatch(r"[1-9][0-9]?-additive|([2-9]|[1-9][0-9])-monotone", key):
        raise InputError(
            f"given={brief(name)} must be a function, or one of {', '.join(_NAMES)}, "
            "or k-monotone (from k = 2) or k-additive with a number for k, such as 2-additive."
        )
    return key


@dataclass(frozen=True)
class Condition:
    """The constant plus the terms is not negative, or is zero. A term is 1 or -1, and S and T for δ_S F(T)."""

    source: str
    terms: tuple[tuple[int, int, int], ...]
    constant: int = 0
    is_equation: bool = False

    def vector(self, start: int) -> Vector:
        """The game's values have their places from `start` on."""
        parts = ((c, {start + (at | w): sign for sign, w in signed_corners(s)}) for c, s, at in self.terms)
        return weighted_sum([*parts, (self.constant, {CONSTANT: 1})])

    def fact(self, game: TracedGame) -> Fact:
        parts = []
        for c, coalition, at in self.terms:
            value = _derivative(game, coalition, at)
            parts.append(value if c > 0 else Expression(-value.form, None, "-", (value,), is_of_a_game=True))
        parts += [Expression(LinearForm.of(self.constant))] if self.constant else []
        left = parts[0] if len(parts) == 1 else Expression(total(p.form for p in parts), None, "+", tuple(parts), True)
        terms = {cited_as(game.name, coalition, at): Fraction(c) for c, coalition, at in self.terms}
        name = recheck.written(terms | ({"1": Fraction(self.constant)} if self.constant else {}))
        return Fact(f"{self.source}: {name}", self.source, Relation(left, "=" if self.is_equation else ">=", _ZERO))


_ZERO = Expression(ZERO)


def _derivative(game: TracedGame, coalition: int, at: int) -> Expression:
    return Expression(derivative(game, coalition, at), game.label(coalition, at), is_of_a_game=True)


def cited_as(game: str, coalition: int, at: int) -> str:
    """δ_S F(T) in a certificate."""
    s, t = (recheck.braces(position + 1 for position in positions(mask)) for mask in (coalition, at))
    return f"d{s}{game}{t}" if coalition else game + t


def zero_or_one(game: TracedGame) -> Iterator[Fact]:
    """What makes a capacity a simple game."""
    for at in range(1 << game.n):
        options = (Relation(_derivative(game, 0, at), "=", Expression(LinearForm.of(number))) for number in (0, 1))
        yield Fact(f"0 or 1: {cited_as(game.name, 0, at)}", "simple", Compound("or", tuple(options)))


def conditions(name: str, n: int) -> Iterator[Condition]:
    top = everyone(n)

    def values(*terms: tuple[int, int], constant: int = 0, is_equation: bool = False) -> Condition:
        return Condition(name, tuple((c, 0, at) for c, at in terms), constant, is_equation)

    def derivatives(sizes: range, sign: int = 1) -> Iterator[Condition]:
        terms = sum(math.comb(n, size) for size in sizes) << n
        limits.require(terms, limits.CONDITION_TERMS, f"terms in the conditions of {name}", "Try fewer players.")
        for coalition in (coalition for size in sizes for coalition in of_size(n, size)):
            yield from (Condition(name, ((sign, coalition, at),)) for at in submasks(top ^ coalition))

    def dividends(least: int, is_equation: bool) -> Iterator[Condition]:
        for carrier in (carrier for size in range(least, n + 1) for carrier in of_size(n, size)):
            yield Condition(name, ((1, carrier, 0),), is_equation=is_equation)

    if name in ("zero-at-empty", "capacity", "simple", "superadditive", "subadditive", "constant-sum"):
        yield values((1, 0), is_equation=True)
    if name in ("capacity", "simple"):
        yield values((1, top), constant=-1, is_equation=True)
    match name.split("-"):
        case ["monotone" | "capacity" | "simple"]:
            yield from derivatives(range(1, 2))
        case ["convex" | "submodular"]:
            yield from derivatives(range(2, 3), 1 if name == "convex" else -1)
        case ["totally", "monotone"]:  # Each derivative of two or more players is a sum of such dividends.
            yield from dividends(2, is_equation=False)
        case [k, "monotone"]:
            yield from derivatives(range(2, int(k) + 1))
        case [k, "additive"]:
            yield from dividends(int(k) + 1, is_equation=True)
        case ["superadditive" | "subadditive"]:
            sign = 1 if name == "superadditive" else -1
            pairs = ((one, other) for other in range(1, top + 1) for one in submasks(top ^ other) if 0 < one < other)
            yield from (values((sign, one | other), (-sign, one), (-sign, other)) for one, other in pairs)
        case ["symmetric"]:
            pairs = ((at, everyone(at.bit_count())) for at in range(top + 1))
            yield from (values((1, at), (-1, first), is_equation=True) for at, first in pairs if at != first)
        case ["constant", "sum"]:
            yield from (values((1, at), (1, top ^ at), (-1, top), is_equation=True) for at in range(1, 1 << n - 1))
        case ["bounded"]:
            yield from (values((sign, at), constant=1) for at in range(top + 1) for sign in (1, -1))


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
        if "simple" in self.classes and set(point.values()) - {0, 1}:
            return False
        if any(broken_rows(self._rows_of_classes, point)):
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
        for _ in range(_CORNERS_TRIED if places else 0):
            found = region.minimum({place: chance.choice((-2, -1, 1, 2)) for place in places}, enough=0)
            yield self.game_at(found.point)
            yield self.game_at(weighted_sum([(Fraction(1, 2), earlier), (Fraction(1, 2), found.point)]))
            earlier = found.point

    def games_in(self, cases: list[Any]) -> Iterator[Dividends]:
        """One in each of the first cases and of the last, in which the function may have failed."""
        for case in cases[:_CASES_REPLAYED] + cases[_CASES_REPLAYED:][-1:]:
            with suppress(Unfinished, SolverFault):
                if isinstance(found := case.solve(), Facts):
                    yield self.game_at(found.region.point)

    def point_of(self, game: Dividends) -> Vector:
        return self._transformed({key: dividend.rational for key, dividend in game.items()}, 1)

    def game_at(self, point: Vector) -> Dividends:
        return {key: LinearForm.of(dividend) for key, dividend in self._transformed(point, -1).items()}

    def _transformed(self, numbers: Mapping[int, Any], sign: int) -> dict[int, Scalar]:
        whole, scale = in_whole_numbers(numbers)
        tables = object_array(whole.get(key, 0) for key in range(self.unknowns.count))
        for table in tables.reshape(len(self.names), -1):
            subset_sums(table, sign)
        return {key: quotient(number, scale) for key, number in enumerate(tables) if number}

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
