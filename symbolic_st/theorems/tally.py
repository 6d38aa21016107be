"""The one place where two sides are compared, and where comparisons become a verdict."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import sympy

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import in_derivatives, in_dividends
from symbolic_st.calculus.notation import index_value
from symbolic_st.exact import zero
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import ONE, ZERO, LinearForm, combine
from symbolic_st.exact.intervals import nonzero_at
from symbolic_st.exact.layers import Functional
from symbolic_st.exact.zero import equal, is_zero
from symbolic_st.games.coalitions import by_size
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame
from symbolic_st.theorems.proof import Proof
from symbolic_st.theorems.verdict import THIS_GAME, Claimed, Comparison, Verdict, Witness
from symbolic_st.theorems.witnesses import Dividends, describe, described, games_of
from symbolic_st.tracing.statement import Statement

_SYMBOLS_CONTROLLED = 2**8  # Of the generic game, which each check sees to be distinct.
Side = LinearForm | Functional
__all__ = ["Dividends", "Equations", "Refuted", "Tally", "holds", "require_room"]

WitnessGame = Callable[[], tuple[Game | tuple[Game, ...], str]]
"""Makes a game or several, and a description, when a witness is needed."""


@dataclass(frozen=True)
class Equations:
    """left[i] = right[i] on one game. In `subject`, {S} stands for coalitions[i]."""

    game: Dividends
    subject: str
    coalitions: Sequence[int]
    left: Sequence[LinearForm]
    right: Sequence[LinearForm]
    premise: str = ""
    about_empty_set: bool = False
    relation: Claimed = "="
    names: tuple[str, ...] = ("F",)
    """Of the games, if `game` holds several."""

    def pairs(self) -> Iterator[tuple[LinearForm, LinearForm]]:
        return zip(self.left, self.right, strict=True)


class Refuted(Exception):
    """Ends a check at its first counterexample."""


def holds(left: LinearForm, relation: Claimed, right: LinearForm) -> bool | None:
    """None if that cannot be told."""
    return zero.holds(left, "=" if relation == "is" else relation, right)


def _equal_coefficients(left: Functional, right: Functional) -> bool:
    return not (left - right).numerators.any()


def _failed_control(game: Game) -> str | None:
    """Sides that agree prove something only if sides that differ would have been seen to."""
    values = [ZERO, ONE, -ONE, ONE / 2]
    functionals = [Functional.of(coefficients, 1) for coefficients in ({0: 1}, {1: 1}, {1: -1}, {0: 1, 1: 1})]
    for i in range(4):
        if not is_zero(values[i] - values[i]):
            return "a value minus itself is not zero"
        for j in range(i):
            if equal(values[i], values[j]) is not False or _equal_coefficients(functionals[i], functionals[j]):
                return "the comparison does not tell different sides apart"
    if holds(ZERO, ">=", ONE) is not False or holds(ONE, "<=", ZERO) is not False:
        return "the comparison does not tell the larger side from the smaller"
    if isinstance(game, GenericGame):
        symbols = [game.at(c).expression() for c in range(min(1 << game.n, _SYMBOLS_CONTROLLED))]
        if len({symbol for symbol in symbols if symbol.is_Symbol}) < len(symbols):
            return "the generic game does not give each coalition a symbol of its own"
        if len(symbols) == 1 << game.n:
            read_off = game.functional(combine((c + 1, game.at(c)) for c in range(len(symbols))))
            if any(read_off[c] != c + 1 for c in range(len(symbols))):
                return "the coefficients of a side are not read off as they are"
    return None


class Tally:
    """Counts the comparisons of one check, and keeps its witness."""

    def __init__(self, game: Game, show: bool = False) -> None:
        self.game, self.show = game, show
        self.compared = 0
        self.comparisons: list[Comparison] = []
        self.witness: Witness | None = None
        self.condition: Value | None = None
        self.doubt: str | None = _failed_control(game)
        """Why the comparisons are no proof, even if all hold."""
        self.note = ""
        self.by_construction = False
        self.fails_at_empty_set_only = False
        self.is_identity = True
        self.statement: Statement | None = None
        self.proof: Proof | None = None
        self.failing_game: Dividends | None = None
        """That of the witness, if it comes from `compare_all`."""
        self._in_working_order = self.doubt is None
        self._undecided = False
        self._shown_terms = 0

    @property
    def all_hold(self) -> bool:
        """Whether each comparison so far has held."""
        return self.witness is None and not self._undecided

    @property
    def verdict(self) -> Verdict:
        if self.witness is not None:
            return "refuted"
        has_grounds = self._in_working_order and (self.compared or self.by_construction)
        return "proved" if has_grounds and self.all_hold and not self.doubt else "undecided"

    def confirm(self, otherwise: str, relations: Iterable[tuple[LinearForm, Claimed, LinearForm]]) -> None:
        """The steps of a proof that was found elsewhere. If one fails there is no proof, and no refutation either."""
        if not all(holds(*relation) for relation in relations):
            self.doubt, self._in_working_order = otherwise, False

    def withdraw(self, reason: str) -> None:
        """The comparisons show nothing after all, either way."""
        self.witness, self.condition, self.fails_at_empty_set_only, self.doubt = None, None, False, reason

    def fail_at_empty_set_only(self) -> None:
        self.fails_at_empty_set_only, self.note = True, "it fails at ∅ alone"

    def cross_check(self, subject: str, own: LinearForm, derived: LinearForm, coalition: int) -> None:
        """A value of the game, and what a method works from in its place. They are shown only if they differ."""
        if own == derived:
            self.compared += 1
        else:
            self.compare(subject, own, derived, coalition)

    def counts_as_equal(self, left: LinearForm, right: LinearForm) -> bool:
        """Count two values that are the same term by term. Otherwise, or if they are to be shown, call `compare`."""
        if self.show or left != right:
            return False
        self.compared += 1 << self.game.n if isinstance(self.game, GenericGame) else 1
        return True

    def compare_all(self, equations: Equations) -> None:
        """Equations on a game that is given by its dividends."""
        progress.tick()
        if equations.relation == "=" and equations.left == equations.right and not self.show:
            self.compared += len(equations.left)
            return
        roster, relation = self.game.roster, equations.relation
        games = games_of(equations.game, roster, len(equations.names))
        description = cache(lambda: described(games, equations.names) + equations.premise)
        for coalition, (left, right) in zip(equations.coalitions, equations.pairs(), strict=True):
            outcome = holds(left, relation, right)
            if outcome and not self.show:
                self.compared += 1
                continue
            if outcome is False and self.witness is None:
                self.failing_game = equations.game
            subject = index_value(roster.members(coalition), equations.subject)
            about = coalition if "{S}" in equations.subject else None
            self.compare_on(lambda: (games, description()), subject, left, right, about, 1, description(), relation)

    def compare(self, subject: str, left: Side, right: Side, coalition: int | None = None, times: int = 1) -> None:
        """Two linear functions of the game, or their values on it. `times` says how many instances have these sides."""
        progress.tick()
        game = self.game
        if isinstance(game, GenericGame):
            sides = [side if isinstance(side, Functional) else game.functional(side) for side in (left, right)]
            self._compare_coefficients(subject, sides[0], sides[1], coalition, times)
        else:
            forms = [game.evaluate(side) if isinstance(side, Functional) else side for side in (left, right)]
            self.compare_on(lambda: (game, THIS_GAME), subject, forms[0], forms[1], coalition, times)

    def compare_on(
        self,
        example: WitnessGame,
        subject: str,
        left: LinearForm,
        right: LinearForm,
        coalition: int | None = None,
        times: int = 1,
        where: str = "",
        relation: Claimed = "=",
    ) -> None:
        """Two values on one particular game."""
        self.compared += times
        outcome = holds(left, relation, right)
        if outcome and not self.show:
            return
        members = None if coalition is None else self.game.roster.members(coalition)
        if self.show or (outcome is None and not self._undecided):
            placed = subject + " on " + where if where else subject
            self._keep(Comparison(placed, export(left), export(right), outcome, members), len(left) + len(right))
        self._undecided |= outcome is None
        if outcome is False:
            found, description = example()
            games = found if isinstance(found, tuple) else (found,)
            sides = (sympy.false, sympy.true) if relation == "is" else (export(left), export(right))
            point = nonzero_at(left - right) or {}
            self._refute(Witness(games[0], description, subject, *sides, members, point, relation, games[1:]))

    def _compare_coefficients(
        self, subject: str, left: Functional, right: Functional, coalition: int | None, times: int
    ) -> None:
        self.compared += times * len(left.numerators)
        are_equal = _equal_coefficients(left, right)
        if are_equal and not self.show:
            return
        roster = self.game.roster
        members = None if coalition is None else roster.members(coalition)
        if self.show:
            size = len(left.support()) + len(right.support())
            require_room(self._shown_terms + size)
            values = [export(combine((side[c], self.game.at(c)) for c in side.support())) for side in (left, right)]
            written = in_dividends(right, roster) if coalition else in_derivatives(right, 0, roster)
            expansions = (in_derivatives(left, coalition or 0, roster), written)
            self._keep(Comparison(subject, values[0], values[1], are_equal, members, expansions), size)
        if not are_equal:
            carrier = min((left - right).on_unanimity_games().support(), key=by_size)
            values = [export(LinearForm.of(side.on_unanimity_games()[carrier])) for side in (left, right)]
            game = DividendGame(roster, {carrier: ONE})
            self._refute(Witness(game, describe(game), subject, values[0], values[1], members))

    def _refute(self, witness: Witness) -> None:
        self.witness = self.witness or witness
        if not self.show:
            raise Refuted

    def _keep(self, comparison: Comparison, terms: int) -> None:
        require_room(self._shown_terms + terms)
        self._shown_terms += terms + 1
        self.comparisons.append(comparison)


def require_room(terms: int) -> None:
    instead = "Show one claim, or fewer players; the verdict itself needs no --show."
    limits.require(terms, limits.SHOWN_TERMS, "terms to show", instead)
