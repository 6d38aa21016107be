"""A user's function of games: its run on unknowns, case by case, and its replays on games of numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import lcm
from typing import Any, NamedTuple, Protocol

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact.algebra import from_expression
from symbolic_st.exact.convert import meant_exactly
from symbolic_st.exact.form import ONE, UNIT, LinearForm, Term, combine
from symbolic_st.exact.observer import Label, Unknown, Untraceable, refuse_in_a_trace, running
from symbolic_st.exact.zero import equal
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame
from symbolic_st.tracing.formulas import (
    FALSE,
    TRUE,
    UNEXPLORED,
    Compound,
    Expression,
    Formula,
    Relation,
    conditional,
    constant_truth,
    depth,
    joined,
    negation,
    relations,
    truth,
    with_values,
)
from symbolic_st.tracing.rebinding import Rebound
from symbolic_st.tracing.trace import is_traced
from symbolic_st.tracing.values import Names, ValueTrace

REPEATS = 4  # Further calls in which a user's function must repeat a counterexample.
Program = Callable[..., Formula]
"""Takes the user's function, or its copy, and the games. Calls it, and reads what it returns."""

DOES_NOT_REPEAT = (
    "the function does not repeat itself: it gives other answers when it is called again, "
    "as one with an iterator, a memo or random numbers does"
)
_ANOTHER_RESULT = "the function gives another result on {} than on symbols"

TOO_MANY_CASES = (
    f"the proof would need more than {limits.CASES:,} cases, or more than {limits.CASE_DEPTH} within each other"
)


class Unfinished(Exception):
    """Some cases were left open."""


class Knowledge(Protocol):
    """What is known of the games in one case."""

    def given(self, formula: Formula) -> Knowledge | None:
        """That, and the formula too. None if no game is left."""


class TracedGame(GenericGame):
    """The generic game, with unknowns for its values."""

    def symbol(self, name: str) -> sympy.Symbol:
        return _unknown(name)

    @cached_property
    def notation(self) -> str:
        return self.name

    def label(self, coalition: int, at: int) -> Label:
        return Label(self.name, "", self.roster.members(coalition), self.roster.members(at))

    def __getstate__(self) -> object:
        refuse_in_a_trace("serialises a game")
        return super().__getstate__()

    def __deepcopy__(self, memo: object = None) -> TracedGame:
        return TracedGame(self.roster, self.name)

    __copy__ = __deepcopy__


@lru_cache(maxsize=limits.CONJECTURE_GAMES << limits.CONJECTURE_PLAYERS)
def _unknown(name: str) -> Unknown:
    return Unknown(name, dummy_index=0)


def unknowns_of(roster: Roster, names: Sequence[str]) -> list[Term]:
    """That of T in game number g stands at g 2^n + T."""
    games = [TracedGame(roster, name) for name in names]
    return [term for game in games for coalition in range(1 << roster.n) for term in game.at(coalition).coefficients]


def expression_of(value: object) -> Expression:
    """Of a value that the function returned, in a trace or in a plain run."""
    if (trace := running.get()) and isinstance(trace, ValueTrace):
        return trace.expression(value)
    if is_traced(value):
        raise Untraceable(DOES_NOT_REPEAT)
    return Expression(meant_exactly(value))


@dataclass
class _Case:
    """A stretch of the function's run in which each truth test has one possible answer."""

    known: list[Formula] = field(default_factory=list)
    """Those tests, each as it came out."""
    end: Formula = UNEXPLORED
    """What the function returned, or the test that has two answers."""
    branches: tuple[_Case, _Case] | None = None
    statement: Formula = UNEXPLORED


class _Path:
    """One run. It repeats the answers that lead to a case, and then answers each test in the first way possible."""

    def __init__(self, answers: list[tuple[Formula, bool]], case: _Case, knowledge: Knowledge | None) -> None:
        self.answers, self.case, self.knowledge = answers, case, knowledge
        self.position = 0
        self.forks: list[_Path] = []
        """For each test with two answers, the run that gives the other."""

    def choose(self, test: Formula) -> bool | None:
        if self.position == len(self.answers):
            if (answer := self._first_answer(test)) is None:
                return None
            self.answers.append((test, answer))
        expected, answer = self.answers[self.position]
        if expected != test:
            raise Untraceable(DOES_NOT_REPEAT)
        self.position += 1
        return answer

    def _first_answer(self, test: Formula) -> bool | None:
        if (earlier := next((answer for each, answer in self.answers if each == test), None)) is not None:
            return earlier
        answer = constant_truth(test)
        if answer is None and self.knowledge:
            if_false = self.knowledge.given(negation(test))
            if if_false and (if_true := self.knowledge.given(test)):
                if len(self.forks) >= limits.CASES:
                    raise Unfinished(TOO_MANY_CASES)
                self.case.end, self.case.branches = test, (_Case(), _Case())
                self.forks.append(_Path([*self.answers, (test, False)], self.case.branches[1], if_false))
                self.case, self.knowledge = self.case.branches[0], if_true
                return True
            answer = if_false is None
        if answer is not None:
            self.case.known.append(test if answer else negation(test))
        return answer


class Replay(NamedTuple):
    """What the function says of some games of numbers, if that can be had exactly, and any reason for doubt."""

    statement: Formula | None = None
    returned: Formula | None = None
    """It lacks the tests that the function made on the way."""
    doubt: str | None = None


class TracedFunction:
    """The statement that a function makes about all games, or why its runs on unknowns do not speak for all games.

    Without `knowledge`, the function must not branch.
    """

    def __init__(
        self,
        function: Any,
        program: Program,
        roster: Roster,
        games: tuple[str, ...] = ("F",),
        names: Names | None = None,
    ) -> None:
        self.function, self.program, self.roster, self.games = function, program, roster, games
        self.names = names or Names()
        self._copy = Rebound(function)
        self._replays: dict[object, Replay] = {}
        self._has_varied, self._joins_iterators = False, True

    def explore(self, knowledge: Knowledge | None = None, most: int = limits.CASES) -> TracedFunction:
        """Run the function once for each way in which its truth tests can come out."""
        self._first, self._traces = _Case(), list[ValueTrace]()
        self._first_answers: list[tuple[Formula, bool]] = []
        self.paths: list[_Path] = []
        self._replays.clear()
        self.refusal: str | None = None
        self.unfinished: str | None = None
        waiting = [_Path(self._first_answers, self._first, knowledge)]
        try:
            while waiting:
                if len(self._traces) >= most:
                    raise Unfinished(TOO_MANY_CASES)
                self.paths.append(path := waiting.pop())
                path.case.end = self._run(path)
                waiting += path.forks
        except Unfinished as error:
            self.unfinished = str(error)
        except Untraceable as error:
            self.refusal = str(error)
        except Exception as error:
            if self._joins_iterators and not isinstance(error, LimitError):  # Python may not have come so far.
                self._joins_iterators = False
                return self.explore(knowledge, most)
            if isinstance(error, InputError):
                raise
            # If this is a plain bug in the function, the replay on numbers raises it again.
            self.refusal = f"the function fails on opaque values ({error!r})"
        cases = [self._first]
        for case in cases:
            cases += case.branches or ()
        for case in reversed(cases):
            end = conditional(case.end, *(each.statement for each in case.branches)) if case.branches else case.end
            if depth(end) > limits.CASE_DEPTH:
                end, self.unfinished = UNEXPLORED, TOO_MANY_CASES
            case.statement = joined("and", [*case.known, end])
        return self

    @property
    def statement(self) -> Formula:
        """It holds on a game exactly if the function says so, and each test with one answer has that answer."""
        return self._first.statement

    @property
    def returned(self) -> Formula:
        """What a function that has one case returned."""
        return self._first.end

    @property
    def doubt(self) -> str | None:
        """Why the statement may not be what the function says of every game."""
        blind_spots = [self._copy.blind_spot_in(self._traces), *(trace.blind_spot for trace in self._traces)]
        return self.refusal or next(filter(None, blind_spots), None) or self.unfinished

    @property
    def dropped(self) -> Formula | None:
        """A comparison that the function made, but in no case tested or returned."""
        truths = [each for trace in self._traces for each in trace.truths]
        unused = [each._formula for each in truths if not each._is_used and any(relations(each._formula))]
        if not unused or self.refusal or self.unfinished:
            return None
        used = {each._formula for each in truths if each._is_used}
        return next((formula for formula in unused if formula not in used), None)

    @property
    def has_compared(self) -> bool:
        return any(trace.truths for trace in self._traces) or any(relations(self.statement))

    @property
    def has_read_a_game(self) -> bool:
        return any(trace.has_read_a_game for trace in self._traces)

    @property
    def divisors(self) -> list[LinearForm]:
        """The function has no value where one of these is zero."""
        return list(dict.fromkeys(divisor for trace in self._traces for divisor in trace.divisors))

    @property
    def divides_by_a_variable(self) -> bool:
        """Then a divisor may be zero for some parameters, and the function have a value all the same."""
        variables = {symbol for trace in self._traces for symbol in trace.variables}
        return any(divisor.symbols & variables for divisor in self.divisors)

    @cached_property
    def unknowns(self) -> list[Term]:
        return unknowns_of(self.roster, self.games)

    def values_on(self, games: Sequence[Game]) -> Callable[[LinearForm], LinearForm]:
        """The function from a form in the unknowns to its value on these games."""
        values = [game.at(coalition) for game in games for coalition in range(1 << game.n)]
        point = dict(zip(self.unknowns, values, strict=True)) | {UNIT: ONE}
        numbers = {term: value.rational for term, value in point.items() if value.rational is not None}
        scale = lcm(*(number.denominator for number in numbers.values()))
        numerators = {term: int(number * scale) for term, number in numbers.items()}

        def of_known_terms(form: LinearForm) -> LinearForm:
            is_linear = form.coefficients.keys() <= numerators.keys()
            return _linear_at(form, numerators) / scale if is_linear else _substituted(point, form)

        def value(form: LinearForm) -> LinearForm:
            named = self.names.extremes
            if not named.keys() <= point.keys() and not form.coefficients.keys() <= point.keys():
                for unknown, extreme in named.items():
                    operands = [of_known_terms(operand.form) for operand in extreme.operands]
                    is_a_sum = extreme.operator == "+"
                    point[unknown] = (
                        operands[0] if is_a_sum else LinearForm.of(_extreme_value(extreme.operator, operands))
                    )
            return of_known_terms(form)

        return value

    def replay(self, key: object, make_games: Callable[[], Sequence[Game]], where: Callable[[], str]) -> Replay:
        """Run the function on games of numbers. `key` tells them from other games, and `where` describes them."""
        if key not in self._replays:
            self._replays[key] = self._replay(make_games, where)
        return self._replays[key]

    def repeats(self, key: object = None, make_games: Callable[[], Sequence[Game]] | None = None) -> bool:
        """Whether the function still does what it did: on unknowns, and several times on games that it has had.

        Ask this last. No verdict either way holds for a function whose answers depend on its earlier calls.
        """
        if make_games and key in self._replays:
            again = (self._replay(make_games, str).returned for _ in range(REPEATS))
            self._has_varied |= any(returned != self._replays[key].returned for returned in again)
        return not self._has_varied and self.refusal != DOES_NOT_REPEAT and self._repeats_on_unknowns()

    def _run(self, path: _Path) -> Formula:
        self._traces.append(trace := ValueTrace(self.names, path.choose))
        trace.joins_iterators, games = self._joins_iterators, [TracedGame(self.roster, name) for name in self.games]
        returned: Formula = trace.run(lambda: self.program(self._copy.function, *games))
        if path.position < len(path.answers):
            raise Untraceable(DOES_NOT_REPEAT)
        return returned

    def _repeats_on_unknowns(self) -> bool:
        first = self._first
        while first.branches:
            first = first.branches[0]
        try:
            return self._run(_Path(list(self._first_answers), _Case(), None)) == first.end
        except Exception:
            return first.end == UNEXPLORED
        finally:
            self._traces.pop()

    def _replay(self, make_games: Callable[[], Sequence[Game]], where: Callable[[], str]) -> Replay:
        """The user's own function decides: on SymPy's numbers, or on traced ones where SymPy's would round.

        Its copy can only show that nothing was rounded.
        """
        plain, failure = self._plain_run(make_games())
        if isinstance(failure, Untraceable):
            self._has_varied = True
            return Replay(doubt=DOES_NOT_REPEAT)
        expected = Replay() if self.doubt else self._expected(self.values_on(make_games()))
        if _agree(expected.returned, plain):
            return expected
        for function in (self.function, self._copy.function):
            trace = ValueTrace(choose=truth)
            try:
                exact = trace.run(partial(self.program, function, *make_games()))
                break
            except Exception as error:
                cause = failure or error
        else:
            if failure and not isinstance(failure, ArithmeticError | InputError | StopIteration) and not trace.error:
                if self._repeats_on_unknowns():
                    failure.add_note(f"The function raised this on {where()}.")
                    raise failure from None  # A plain bug in the function, which its author needs to see.
                self._has_varied = True
            return Replay(
                doubt=self.doubt or f"the function has no exact value on {where()} ({str(cause) or repr(cause)})"
            )
        is_faithful = function is self.function and not self._copy.may_miscount(trace)
        if _agree(exact, plain) or (trace.differs_from_sympy and is_faithful):
            found = exact
        elif plain is None or trace.differs_from_sympy:
            return Replay(doubt=f"the function has no exact value on {where()} ({failure or 'it rounds'})")
        elif self.doubt:  # It looks at its values in a way that only SymPy's numbers can answer.
            found = plain
        else:
            return Replay(doubt=_ANOTHER_RESULT.format(where()))
        if _agree(expected.returned, found):
            return expected
        return Replay(found, found, self.doubt or _ANOTHER_RESULT.format(where()))

    def _plain_run(self, games: Sequence[Game]) -> tuple[Formula | None, Exception | None]:
        try:
            return self.program(self.function, *games), None
        except Exception as error:
            return None, error

    def _expected(self, value: Callable[[LinearForm], LinearForm]) -> Replay:
        """What the runs on unknowns say of the games on which the unknowns have these values."""
        case, statement = self._first, with_values(self.statement, value)
        if case.end == self.statement:
            return Replay(statement, statement)
        while all(truth(with_values(each, value)) for each in case.known):
            if not case.branches:
                return Replay(statement, with_values(case.end, value))
            case = case.branches[not truth(with_values(case.end, value))]
        return Replay()


def _agree(expected: Formula | None, found: Formula | None) -> bool:
    """Where the run on numbers has left only a truth value, that is all that can be compared."""
    if expected is None or found is None:
        return False
    if found in (TRUE, FALSE) or expected in (TRUE, FALSE):
        return truth(found) is truth(expected) is not None
    if isinstance(found, Relation) and isinstance(expected, Relation):
        sides = ((expected.left, found.left), (expected.right, found.right))
        return expected.sign == found.sign and all(equal(one.form, other.form) for one, other in sides)
    if isinstance(found, Compound) and isinstance(expected, Compound):
        is_alike = (expected.word, len(expected.parts)) == (found.word, len(found.parts))
        return is_alike and all(map(_agree, expected.parts, found.parts))
    return False


def _extreme_value(name: str, operands: list[LinearForm]) -> Any:
    numbers = [operand.rational for operand in operands]
    if None in numbers:
        raise InputError(f"{name} of a value that is not rational")
    return abs(numbers[0]) if name == "abs" else max(numbers) if name == "max" else min(numbers)  # type: ignore[arg-type, type-var]


def _linear_at(form: LinearForm, point: dict[Term, int]) -> LinearForm:
    """Only one fraction is made for each denominator."""
    sums: dict[int, int] = defaultdict(int)
    for term, c in form.coefficients.items():
        sums[c.denominator] += c.numerator * point[term]
    return LinearForm.of(sum(Fraction(numerator, denominator) for denominator, numerator in sums.items()))


def _substituted(point: dict[Term, LinearForm], form: LinearForm) -> LinearForm:
    def value(term: Term) -> LinearForm:
        return from_expression(term.xreplace({s: point[s].expression() for s in term.free_symbols & point.keys()}))

    return combine((c, point[term] if term in point else value(term)) for term, c in form.coefficients.items())
