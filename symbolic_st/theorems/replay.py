"""Running a user's function on opaque values, and replaying it on numbers to see that the one run spoke for all."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import repeat

import numpy as np
import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.algebra import from_expression
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import ONE, Form, Scalar, combine
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.exact.opaque import Unknown, meant_exactly
from symbolic_st.exact.secret import Record
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.compact.dividends import DividendGame, describe
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.games.roster import Roster
from symbolic_st.theorems.laws import Dividends
from symbolic_st.theorems.scanning import unnoticed_look

Program = Callable[[Game], Sequence[object]]

_RANDOM_GAMES = 12
_FLOAT_AGREEMENT = Fraction(1, 10**6)


class OpaqueGame(GenericGame):
    """The generic game, but its values, and all that is computed from them, reach users as opaque values."""

    def __init__(self, roster: Roster) -> None:
        super().__init__(roster)
        self.record = Record()

    def symbol(self, name: str) -> sympy.Symbol:
        unknown = Unknown(name)
        unknown.record = self.record
        return unknown


@dataclass(frozen=True)
class Traced:
    """What a program returned on the opaque game, or why that says nothing of other games."""

    program: Program
    game: OpaqueGame
    outputs: list[Form] | None
    doubt: str | None

    def replay(self, dividends: Dividends) -> tuple[list[Form] | None, str | None]:
        """The exact outputs on a game of numbers, if they can be had, and any reason that this gives for doubt."""
        game = DividendGame(self.game.roster, dividends)
        try:
            raw = list(self.program(game))
            outputs = [to_form(value) for value in raw]
        except (ArithmeticError, InputError) as error:
            return None, f"the function has no value on {describe(game)} ({error})"
        rounded = list(map(_has_float, raw))
        if self.outputs is None or self.doubt:
            return (None if any(rounded) else outputs), self.doubt
        point = {next(iter(self.game.at(c).coefficients)): game.at(c) for c in range(1 << game.n)}
        expected = [_substituted(form, point) for form in self.outputs]
        scale = game.magnitude if any(rounded) else 0
        if len(expected) == len(outputs) and all(map(_agree, expected, outputs, rounded, repeat(scale))):
            return expected, None
        return (None if any(rounded) else outputs), f"the function acts otherwise on {describe(game)} than on symbols"


def trace_program(program: Program, roster: Roster, function: object) -> Traced:
    """Run a program that calls the user's `function`."""
    game = OpaqueGame(roster)
    try:
        outputs = [meant_exactly(value) for value in program(game)]
    except (TypeError, AttributeError, sympy.SympifyError) as error:
        # If this is a plain bug in the function, the replay on numbers raises it again.
        return Traced(program, game, None, game.record.doubt or f"the function fails on opaque values ({error})")
    handed_on = "the function hands a value to SymPy" if game.record.sympy_requests else None
    return Traced(program, game, outputs, game.record.doubt or handed_on or unnoticed_look(function))


def trial_games(n: int, every_unanimity_game: bool = True) -> Iterator[Dividends]:
    """The simplest first: zero, unanimity games, their multiples, seeded dense ones, and fractions of all sizes."""
    yield {}
    prefixes = [(1 << size) - 1 for size in range(n + 1)]
    for carrier in up_to(n, n) if every_unanimity_game else prefixes:
        yield {carrier: ONE}
    for factor in (-1, 2):
        for carrier in prefixes:
            yield {carrier: Form.of(factor)}
    chance = random.Random(0)
    for trial in range(_RANDOM_GAMES):
        reach = (1, 3, 20, 10**6)[trial * 4 // _RANDOM_GAMES]
        values = [chance.randint(0 if trial % 3 == 1 else -reach, reach) for _ in range(1 << n)]
        if trial % 3 == 2:
            values = list(subset_sums(object_array(values), -1))
        yield {carrier: Form.of(value) for carrier, value in enumerate(values) if value}
    for scale in (Fraction(1, 7), Fraction(1, 10**40), 10**40):
        yield {carrier: Form.of(chance.randint(1, 9) * scale * (-1) ** carrier) for carrier in range(1 << n)}


def shrunk(dividends: Dividends, fails: Callable[[Dividends], bool]) -> Dividends:
    """Drop dividends, and make the rest small, for as long as the game still fails."""
    game = dict(dividends)
    for carrier in sorted(game, key=int.bit_count, reverse=True):
        for smaller in (0, 1, -1, 2):
            trial = {c: d for c, d in (game | {carrier: Form.of(smaller)}).items() if d}
            if trial == game or fails(trial):
                game = trial
                break
    return game


def _has_float(value: object) -> bool:
    return isinstance(value, float | np.floating) or (isinstance(value, sympy.Expr) and bool(value.has(sympy.Float)))


def _substituted(form: Form, point: dict[sympy.Expr, Form]) -> Form:
    numbers = {} if form.coefficients.keys() <= point.keys() else {s: v.expression() for s, v in point.items()}
    return combine(
        (c, point[term] if term in point else from_expression(term.xreplace(numbers)))
        for term, c in form.coefficients.items()
    )


def _agree(expected: Form, found: Form, rounded: bool, scale: Scalar) -> bool:
    """A factor such as 0.5 is exact on opaque values, but makes SymPy round. The traced value is then the true one."""
    if not rounded:
        return expected == found or is_zero(expected - found) is True
    error = (expected - found).coefficients
    return all(
        c**2 <= (_FLOAT_AGREEMENT * scale) ** 2 + (_FLOAT_AGREEMENT * expected.coefficients.get(t, 0)) ** 2
        for t, c in error.items()
    )
