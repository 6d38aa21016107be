"""The one runner: it picks a route for a claim on a case, runs it, and turns its comparisons into a check."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial

from symbolic_st import forecast, progress
from symbolic_st.errors import LimitError, OtherPlayersError
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.theorems.claim import Case, Claim, Obstacle, Route
from symbolic_st.theorems.coverage import every_game
from symbolic_st.theorems.tally import Refuted, Tally, require_room
from symbolic_st.theorems.verdict import THIS_GAME, Check
from symbolic_st.tracing.functions import DOES_NOT_REPEAT

_OTHER_PLAYERS = "the claim needs a game with other players than those for whom this index was made"


@dataclass(frozen=True)
class Job:
    """A claim on a case, with the route that will check it or the reason why none can."""

    claim: Claim
    case: Case
    route: Route | None
    why_not: str = ""
    owed: bool = False
    """It was asked for, and has no route."""

    def seconds(self, show: bool = False) -> float:
        """A rough forecast. A job with more to show than can be held is refused here."""
        if self.route is None or self.route.seconds is None:
            return 0
        if show and self.case.is_generic and self.claim.uses_order:
            n, order = self.case.n, self.case.order
            coefficients = n * order**2 if self.route.method == "symmetry" else count_up_to(n, order) << n
            require_room(4 * coefficients)
        return self.route.seconds(self.case)

    def run(self, show: bool = False) -> Check:
        claim, case, route = self.claim, self.case, self.route
        check = Check(
            claim.name,
            "not run",
            case.game.players,
            case.order if claim.uses_order else None,
            every_game(case.n, claim.about) if case.is_generic else THIS_GAME,
            case.index.name if claim.of_any_index else None,
            sides=claim.sides,
            about=claim.about,
            in_decimals=case.game.in_decimals,
        )
        if route is None:
            return replace(check, note=self.why_not, owed=self.owed)
        tally = Tally(case.game, show)
        try:
            with suppress(Refuted):
                route.run(case, tally)
        except OtherPlayersError:
            if not (claim.of_any_index and case.index.players):
                raise
            return replace(check, note=_OTHER_PLAYERS, owed=True)
        if claim.of_any_index and (doubt := case.index.caveats.doubt) and not tally.by_construction:
            tally.withdraw(doubt)
        verdict = tally.verdict
        remarks = [tally.doubt] if verdict == "undecided" and tally.doubt else [tally.note, route.note]
        return replace(
            check,
            verdict=verdict,
            method=route.method,
            compared=tally.compared,
            unit=route.unit or ("coefficients" if case.is_generic else "values"),
            note="; ".join(filter(None, remarks)),
            witness=tally.witness,
            condition=tally.condition,
            comparisons=tuple(tally.comparisons),
            by_construction=tally.by_construction and verdict == "proved",
            is_identity=tally.is_identity,
            statement=tally.statement,
            proof=tally.proof if verdict == "proved" else None,
            fails_at_empty_set_only=tally.fails_at_empty_set_only,
        )


def plan(
    claim: Claim, case: Case, method: str | None = None, asked_for: bool = False, may_be_left_out: bool = False
) -> Job:
    """Take the first route that reaches the case. A method that is asked for binds the claims that offer a choice."""
    if claim.vacuous and (reason := claim.vacuous(case)):
        return Job(claim, case, None, reason)
    if method is not None and len(claim.routes) > 1:
        routes = [route for route in claim.routes if route.method == method]
    else:
        routes = [route for route in claim.routes if route.is_default is None or route.is_default(case)]
    obstacles = []
    for route in routes:
        obstacle = _obstacle(route, case)
        if obstacle is None:
            return Job(claim, case, route)
        obstacles.append(obstacle)
    if claim.weaker and not asked_for and (job := plan(claim.weaker, case, method)).route:
        return job
    told = [obstacle for obstacle in obstacles if obstacle.is_size] or obstacles
    reason = "; ".join(dict.fromkeys(obstacle.reason for obstacle in told))
    reason = reason or claim.no_route or f"the method {method} does not check this claim"
    if claim.essential and not may_be_left_out:
        instead = "Leave the method out, and one is chosen by size" if method else "Try a lower order or fewer players"
        raise LimitError(f"Cannot check {claim.name} for n={case.n}, k={case.order}: {reason}. {instead}.")
    return Job(claim, case, None, reason, owed=asked_for)


def _obstacle(route: Route, case: Case) -> Obstacle | None:
    if route.obstacle and (obstacle := route.obstacle(case)):
        return obstacle
    if route.seconds and (seconds := route.seconds(case)) > forecast.allowed_seconds():
        duration = forecast.duration_text(seconds)
        return Obstacle(f"the method {route.method} would take {duration}; to wait for it, raise --time-limit")
    return None


def owing_those_never_run(jobs: Sequence[Job], named: Iterable[str]) -> list[Job]:
    """A claim may say nothing in some cases. If one that was named is run in none, it has not been shown."""
    never_run = set(named) - {job.claim.name for job in jobs if job.route}
    return [replace(job, owed=True) if job.claim.name in never_run else job for job in jobs]


def run(jobs: Sequence[Job], show: bool = False, executor: Executor | None = None) -> tuple[Check, ...]:
    """A user's function that fails to repeat itself in one job loses its verdicts in the others too."""
    checks = list(progress.mapped(partial(_run_accepted, show), jobs, executor, "claims"))
    fickle = {check.index for check in checks if check.note == DOES_NOT_REPEAT}
    return tuple(_withdrawn(check) if check.index in fickle and check.method else check for check in checks)


def _run_accepted(show: bool, job: Job) -> Check:
    """A job was accepted as a whole. So no part is refused, even where an executor has the default limit."""
    with forecast.time_limit(math.inf) if job.route and job.route.seconds else nullcontext():
        return job.run(show)


def _withdrawn(check: Check) -> Check:
    found = replace(check, witness=None, condition=None, proof=None, comparisons=(), fails_at_empty_set_only=False)
    return replace(found, verdict="undecided", note=DOES_NOT_REPEAT)
