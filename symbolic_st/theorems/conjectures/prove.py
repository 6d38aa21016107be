"""A user's own claim, for every game of a class with n players."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.algebra import is_polynomial
from symbolic_st.exact.convert import RoundedFloatError, one_or_many
from symbolic_st.exact.form import ONE, ZERO
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.observer import refuse_in_a_trace
from symbolic_st.games.game import Game
from symbolic_st.games.table import generic
from symbolic_st.theorems import runner
from symbolic_st.theorems.conjectures.cases import Facts
from symbolic_st.theorems.conjectures.certificates import Inexpressible, rechecked
from symbolic_st.theorems.conjectures.claims import UsersFunction, game_names
from symbolic_st.theorems.conjectures.counterexamples import (
    PLAYERS_REPLAYED_IN_FULL,
    search,
    several_games,
    trial_games,
    with_normalised,
)
from symbolic_st.theorems.conjectures.parameters import condition, has_parameters, telling_games
from symbolic_st.theorems.conjectures.premises import Given, Premises, sorted_premises
from symbolic_st.theorems.conjectures.squares import rounded_points
from symbolic_st.theorems.coverage import games_text, refuse_every_n
from symbolic_st.theorems.linear.equations import Vector, in_whole_numbers, weighted_sum
from symbolic_st.theorems.linear.region import SolverFault
from symbolic_st.theorems.proof import Proof, Step
from symbolic_st.theorems.runner import Case, Claim, Route
from symbolic_st.theorems.tally import Equations, Tally
from symbolic_st.theorems.verdict import Report
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import (
    FALSE,
    UNEXPLORED,
    Formula,
    Relation,
    members,
    reason_for_failure,
    relations,
    truth,
)
from symbolic_st.tracing.functions import DOES_NOT_REPEAT, Unfinished
from symbolic_st.tracing.statement import Statement

_CASES_BEFORE_SEARCH = 24  # Of a claim. If it has more, a counterexample is looked for first.
NO_GAME = "no game meets the premises, so the claim says nothing"


def prove(
    identity: Callable[..., Any], n: int | Iterable[int], *, name: str = "identity", given: Given | None = None
) -> Report:
    """Decide whether a claim holds for every game with n players, or for each n of a range.

    The claim is a function of one game or more, and says in ordinary Python what is to hold: with comparisons, `and`,
    `or`, `not`, `if`, `all`, `any`, `abs`, `min`, `max` and `sorted`. A list of comparisons means `and`, and a pair
    `(left, right)` means `==`. `given` states premises: named classes of games such as "monotone", and functions like
    the claim. Every claim that is linear in the games is decided, up to a limit on the number of cases. So is a
    quadratic comparison, if the premises are equations.

    The function is run on values that stand for any number, once for each way in which its tests can come out. Each
    check has the `statement` that this gives. A proof has passed `symbolic-st recheck`, unless its note says otherwise,
    and `save` writes it as a certificate. A counterexample is a game on which the function was called, and failed.

    >>> from symbolic_st import delta, shapley_taylor
    >>> prove(lambda F: delta(F, {1, 2}, at={3}) - delta(F, {1, 2}) == delta(F, {1, 2, 3}), n=4).verdict
    'proved'
    >>> prove(lambda F: F[1, 2] == F[1] + F[2] - F[()], n=3).witness.description
    'the unanimity game of {1, 2}'
    >>> [prove(lambda F: shapley_taylor(F, 2)[1, 2] >= 0, n=3, given=c).verdict for c in ("convex", "monotone")]
    ['proved', 'refuted']
    """
    if not callable(identity):
        raise InputError(f"identity={brief(identity)} must be a function of a game.")
    names = game_names(identity)
    classes, functions = sorted_premises(given, names)
    route = Route("opaque values", partial(check_claim, identity, [*classes, *functions]), unit="pairs")
    about = games_text(len(names), classes, bool(functions))
    claim = Claim(str(name), ("left", "right"), (route,), uses_order=False, essential=True, about=about)
    jobs = []
    for players in one_or_many(n):
        jobs.append(runner.plan(claim, Case(generic_game_for("prove", players, len(names)), 1)))
    if not jobs:
        raise InputError("n= is empty. Give a number of players, or a range of them.")
    checks = runner.run(jobs)
    if name == "identity" and not all(check.is_identity for check in checks):  # The default name does not fit.
        checks = tuple(replace(check, claim="claim") for check in checks)
    return Report(checks)


def generic_game_for(caller: str, n: int, games: int) -> Game:
    """The generic game with n players, unless a claim about so many such games is past a limit."""
    refuse_in_a_trace(f"calls {caller}")
    refuse_every_n(n, caller)
    game = generic(n)
    limits.require(game.n, limits.CONJECTURE_PLAYERS, f"players for {caller}")
    limits.require(games, limits.CONJECTURE_GAMES, "games in one claim")
    return game


def check_claim(function: Callable[..., Any], given: Given, case: Case, tally: Tally) -> None:
    roster, names = case.game.roster, game_names(function)
    premises = Premises(given, roster, names)
    claim = UsersFunction(function, roster, names, premises.unknowns.names)
    attempt = _Attempt(claim, premises, tally)
    for most_cases in (_CASES_BEFORE_SEARCH, limits.CASES):
        attempt.trace(most_cases)
        if doubt := claim.omission or premises.omission or (NO_GAME if attempt.has_no_game else None):
            tally.doubt = doubt
            return
        attempt.deduce()
        attempt.search()
        if tally.witness or not claim.unfinished:
            break
    if not all(each.repeats_on(tally.failing_game) for each in (claim, *premises.functions)):
        tally.withdraw(DOES_NOT_REPEAT)
    elif tally.witness is None:
        attempt.conclude()


class _Attempt:
    """At one claim for one number of players."""

    def __init__(self, claim: UsersFunction, premises: Premises, tally: Tally) -> None:
        self.claim, self.premises, self.tally = claim, premises, tally
        self.known, self.example = Facts.none(premises.unknowns), None
        self.has_no_game, self.obstacle = False, None
        try:
            found = premises.facts()
            self.has_no_game = found is None
            self.known, self.example = found or (self.known, None)
        except (Unfinished, SolverFault) as error:
            self.obstacle = str(error)

    def trace(self, most_cases: int) -> None:
        claim, premises = self.claim, self.premises
        claim.explore(self.known, most_cases)
        claim.require_a_comparison("claim")
        divisors = dict.fromkeys(divisor for each in (claim, *premises.functions) for divisor in each.divisors)
        self.statement = Statement(claim.statement, tuple(premises.formulas), tuple(divisors), claim.notation)
        self.tally.statement = None if claim.statement == UNEXPLORED else self.statement
        are_equations = all(isinstance(part, Relation) and part.sign == "=" for part in self.statement.parts)
        self.tally.is_identity = not premises and (are_equations or claim.statement == UNEXPLORED)

    def deduce(self) -> None:
        """Prove each part of the statement, up to the first that fails."""
        self.steps: list[Step] = []
        self.suspects: list[Dividends] = []
        self.is_pinned_down = False
        self.doubts: list[str | None] = [self.claim.doubt, self.obstacle]
        parts = [] if self.claim.refusal or self.obstacle else self.statement.parts
        for part in progress.track(parts, len(parts), "statements"):
            self.tally.compared += 1
            try:
                found = self.known.against(part)
            except (Unfinished, SolverFault) as error:
                self.doubts.append(str(error))
                continue
            if not isinstance(found, Facts):
                self.steps.append(found)
                continue
            near = [each for suspect in found.suspects for each in rounded_points(suspect)]
            for point in [*near, *(weighted_sum([(-1, each)]) for each in found.suspects), found.plain_point()]:
                point = {place: x for place, x in point.items() if place < self.premises.unknowns.count}
                self.suspects += map(self.premises.game_at, (_plainest_multiple(point), point))
            self.is_pinned_down = bool(found.suspects) and not self.premises
            self.doubts.append(self._why_no_counterexample(part))
            if self.premises.is_linear and self.premises.unknowns.is_linear(part):
                break

    def search(self) -> None:
        """Run the function on games of numbers: for a counterexample, or to see that it does what its trace says."""
        claim, premises, tally = self.claim, self.premises, self.tally
        self.tried: list[Dividends] = []
        is_parametric = not claim.doubt and not self.obstacle and has_parameters(self.statement)
        telling = telling_games(self.statement, premises, self.known) if is_parametric and premises else None
        games = [*self._games_to_try(), *(telling or [])]
        search(tally, progress.track(games, len(games), "replays"), self._equations_on)
        if tally.witness and is_parametric and not tally.doubt:
            tally.condition = condition(claim, self.statement, premises, telling)
        if claim.refusal and not self.tried and not premises:
            with suppress(RoundedFloatError, StopIteration):  # If it fails on every game, its author needs to see how.
                claim.program(claim.function, *claim.games_at(games[-1]))

    def conclude(self) -> None:
        tally, doubts = self.tally, [*self.doubts, *self.premises.doubts]
        if not any(relations(self.statement.formula)):
            doubts.append("the function returned nothing to compare")
        if not self.tried:
            doubts.append("no game was found that meets all the premises")
        if doubt := next(filter(None, doubts), None):
            tally.doubt = f"{doubt}; no counterexample among {counted(len(self.tried), 'game')}"
            return
        example, certificate = self.premises.point_of(self.tried[0]), None
        try:
            certificate = rechecked(self.statement, self.premises.classes, example, self.steps)
            outcome = "rechecked"
        except Inexpressible as reason:
            outcome = f"not rechecked: {reason}"
        except ValueError as fault:
            tally.doubt = f"the checker rejects the proof: {fault}"
            return
        tally.note = f"also run on {counted(len(self.tried), 'game')} of numbers; {outcome}"
        tally.proof = Proof(tuple(self.steps), certificate)

    def _why_no_counterexample(self, part: Formula) -> str:
        """For the case that the function does not fail where the linear program says so."""
        if not self.premises.unknowns.is_linear(part):
            if isinstance(part, Relation) and part.sign == "=" and not self.premises:
                return "the sides cannot be shown to be equal"
            reason = "the claim is not linear in the game with rational coefficients, and no sum of squares proves it"
            return f"{reason} without the inequalities among the premises" if self.premises else reason
        if not self.premises.is_linear:
            reason = self.premises.left_out or "a premise is not linear"
            return f"the claim does not follow from the linear premises, and {reason}"
        return "the run on symbols pointed to a counterexample, but the function did not fail on that game"

    def _games_to_try(self) -> Iterator[Dividends]:
        """Ordinary games come first, as they make the plainest counterexamples."""
        premises, n, looks_true = self.premises, self.premises.roster.n, not any(self.doubts)
        is_linear = premises.is_linear and premises.unknowns.is_linear(self.statement.formula)
        is_small, is_settled = (
            n <= PLAYERS_REPLAYED_IN_FULL,
            looks_true or self.is_pinned_down or (self.suspects and is_linear),
        )
        games = trial_games(n, every_unanimity_game=is_small or not is_settled, ordinary=is_small or not looks_true)
        if self.claim.refusal:  # A value may be an exponent, and the power would never be computed.
            games = (game for game in games if all(size_of(dividend) < 10**7 for dividend in game.values()))
        yield from several_games(with_normalised(games) if premises else games, n, len(premises.names))
        yield from self.suspects
        yield from premises.games_in([path.knowledge for path in self.claim.paths if path.answers])
        if premises and self.example is not None:
            yield premises.game_at(self.example)
        if not (premises.is_linear and is_settled):
            yield from premises.some_games(self.known)

    def _equations_on(self, game: Dividends) -> list[Equations]:
        if self.premises and not self.premises.are_met(game):
            return []
        replay = self.claim.on(game)
        self.doubts.insert(1, replay.doubt)  # It says more than that a statement is not decided.
        if replay.statement is None:
            return []
        self.tried.append(game)
        parts = list(members("and", replay.statement))
        found = (self._equations(game, part, number if len(parts) > 1 else 0) for number, part in enumerate(parts, 1))
        return [each for each in found if each]

    def _equations(self, game: Dividends, part: Formula, number: int) -> Equations | None:
        """One part of the statement on one game, with the words by which a counterexample names it."""
        name, names = f"statement {number}" if number else "the claim", self.claim.games
        if not isinstance(part, Relation):
            # A relation fails if it does for some parameters. Only polynomials are sure to fail for the same ones.
            surpluses = (each.surplus for each in relations(part))
            if truth(part) is not False or any(each.symbols and not is_polynomial(each) for each in surpluses):
                return None
            part = reason_for_failure(part)
        if not isinstance(part, Relation):
            reading = self.claim.notation.text(self.claim.notation.formula(part))
            subject = name if part == FALSE else f"{name}, which there reads “{reading}”,"
            return Equations(game, subject, [0], [ZERO], [ONE], relation="is", names=names)
        subject = f"the value in {name}" if number else "the value"
        subject = f"the value for {part.key} ({name})" if part.key else subject
        if truth(part) is None and part.sign != "=":
            return None
        return Equations(game, subject, [0], [part.left.form], [part.right.form], relation=part.sign, names=names)


def _plainest_multiple(point: Vector) -> Vector:
    """The multiple of a counterexample that is easiest to read. It need not be one."""
    whole, _ = in_whole_numbers(point)
    divisor = math.gcd(*whole.values())
    return {place: x // divisor for place, x in whole.items() if x}
