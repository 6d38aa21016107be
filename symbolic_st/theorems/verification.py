"""Choosing claims and methods, and running them."""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, LimitError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.secret import doubt_if_secret
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.game import Game, require_game
from symbolic_st.indices.catalogue import KNOWN, STII, find
from symbolic_st.indices.index import Index
from symbolic_st.theorems.catalogue import SHAPLEY_TAYLOR, claim_key, claims_named
from symbolic_st.theorems.claim import Case, Claim, Route
from symbolic_st.theorems.tally import Refuted, Tally, require_room
from symbolic_st.theorems.verdict import Check, Report, every_game

METHODS = ("literal", "lattice", "symmetry", "counting")
_LITERAL_BY_DEFAULT = 5  # Up to here the method that is easiest to read costs nothing.


@dataclass(frozen=True)
class Job:
    """A claim on a case, with the route that will check it or the reason why none can."""

    claim: Claim
    case: Case
    route: Route | str
    owed: bool = False
    """Whether the claim was asked for by name, and applies."""

    def run(self, show: bool = False) -> Check:
        claim, case, route = self.claim, self.case, self.route
        check = Check(
            claim.name,
            "not run",
            case.game.players,
            case.order if claim.uses_order else None,
            every_game(case.n) if case.is_generic else "this game",
            None if claim in SHAPLEY_TAYLOR else case.index.name,
            sides=claim.sides,
        )
        if isinstance(route, str):
            return replace(check, note=route, owed=self.owed)
        tally = Tally(case.game, show)
        with suppress(Refuted):
            route.run(case, tally)
        return replace(
            check,
            verdict=tally.verdict,
            method=route.method,
            compared=tally.compared,
            unit=route.unit or ("coefficients" if case.is_generic else "values"),
            note=route.note if tally.witness or not tally.doubt else tally.doubt,
            witness=tally.witness,
            condition=tally.condition,
            comparisons=tuple(tally.comparisons),
        )


def plan(claim: Claim, case: Case, method: str | None = None, named: bool = False) -> Job:
    """Take the first route that reaches the case. A method that is asked for binds the claims that offer a choice."""
    if claim.void and (reason := claim.void(case)):
        return Job(claim, case, reason)
    routes = list(claim.routes)
    if method is not None and len(routes) > 1:
        routes = [route for route in routes if route.method == method]
    elif case.n > _LITERAL_BY_DEFAULT and len(routes) > 1 and routes[0].method == "literal":
        del routes[0]
    obstacles = []
    for route in routes:
        if (obstacle := route.obstacle(case)) is None:
            return Job(claim, case, route)
        obstacles.append(obstacle)
    obstacles = [obstacle for obstacle in obstacles if not obstacle.endswith(" only")] or obstacles  # Those of size.
    reason = "; ".join(dict.fromkeys(obstacles)) or f"the method {method} does not check this claim"
    if claim.essential:
        instead = "Leave the method out, and one is chosen by size" if method else "Try a lower order or fewer players"
        raise LimitError(f"Cannot check {claim.name} for n={case.n}, k={case.order}: {reason}. {instead}.")
    return Job(claim, case, reason, named)


def verify(
    game: Game | Iterable[Game],
    order: int | Iterable[int] | None = None,
    *,
    claim: str | Iterable[str] | None = None,
    index: str | Index | None = None,
    method: str | None = None,
    show: bool = False,
    executor: Executor | None = None,
) -> Report:
    """Check claims exactly. On the generic game, that proves them for every game with as many players.

    Without `order`, every k is checked. Several games and orders make a sweep, which leaves out the pairs with k > n.
    Without `claim`, Theorem 3, efficiency and the steps between are checked; with an `index`, that its weights equal
    its definitions. `show=True` keeps both sides of every comparison. An `executor` runs the checks side by side.

    >>> from symbolic_st.games import generic
    >>> report = verify(generic(4), order=2, claim="theorem-3")
    >>> report.verdict, report.scope, report.method, report.compared
    ('proved', 'every game with 4 players', 'literal', 176)
    """
    if method is not None and method not in METHODS:
        raise InputError(f"method={brief(method)} must be one of {', '.join(METHODS)}.")
    subject = STII if index is None else find(index)
    named = None if claim is None else list(map(claim_key, _listed(claim)))
    claims = _claims(named, index)
    jobs: list[Job] = []
    forecast = 0.0
    for each, orders in _sweep(game, order, subject):
        doubt_if_secret("verifies a claim on its game", each.at(0))  # Within `prove`, a verdict is a look at a game.
        cases = [Case(each, k, index=subject) for k in orders]
        wanted = [(c, case) for case in cases for c in claims if c.uses_order]
        for c, case in wanted + [(c, Case(each, 1)) for c in claims if not c.uses_order]:
            jobs.append(job := plan(c, case, method))
            forecast += _forecast(job, show)
            if forecast > limits.VERIFY_SECONDS:
                raise LimitError(
                    f"These checks would take more than {limits.VERIFY_SECONDS // 60} minutes. "
                    "Ask for one order (-k), one claim (--claim) or fewer players."
                )
    work = partial(_run, named, subject.name if index in KNOWN else index, method, show)
    tasks = [(claims.index(job.claim), job.case.game, job.case.order) for job in jobs]
    return Report(tuple(progress.mapped(work, tasks, executor, "claims")))


def _claims(named: list[str] | None, index: str | Index | None) -> list[Claim]:
    subject = STII if index is None else find(index)
    if named is None:
        return list(SHAPLEY_TAYLOR) * (subject is STII) + claims_named("definition", subject) * (index is not None)
    return list(dict.fromkeys(claim for name in dict.fromkeys(named) for claim in claims_named(name, subject)))


def _run(
    named: list[str] | None, index: str | Index | None, method: str | None, show: bool, task: tuple[int, Game, int]
) -> Check:
    """Plan a job afresh and run it. A job holds functions that could not be sent to another process."""
    position, game, order = task
    claim = _claims(named, index)[position]
    return plan(claim, Case(game, order, index=find(index or STII)), method, claim.name in (named or ())).run(show)


def _forecast(job: Job, show: bool) -> float:
    if isinstance(job.route, str):
        return 0
    if show and job.case.is_generic and job.claim.uses_order:
        n, order = job.case.n, job.case.order
        require_room(4 * (n * order**2 if job.route.method == "symmetry" else count_up_to(n, order) << n))
    return job.route.seconds(job.case)


def _listed(things: Any) -> Iterable[Any]:
    return [things] if isinstance(things, dict) else one_or_many(things)


def _sweep(
    game: Game | Iterable[Game], order: int | Iterable[int] | None, index: Index
) -> list[tuple[Game, list[int]]]:
    games = list(_listed(game))
    for each in games or [game]:
        require_game(each)
    largest = max(games, key=lambda each: each.n).roster
    if order is None:
        order = filter(index.takes, range(1, largest.n + 1))
    orders = dict.fromkeys(index.order_for(largest, k) for k in _listed(order))
    return [(each, fitting) for each in games if (fitting := [k for k in orders if k <= each.n])]
