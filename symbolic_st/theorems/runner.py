"""Claims, the routes by which each can be checked, and the one runner that turns a route into a check."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import Sign, alternating
from symbolic_st.calculus.multilinear import Kernel, taylor_kernel
from symbolic_st.errors import LimitError, OtherPlayersError
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import STII
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.coverage import EVERY_GAME, every_game
from symbolic_st.theorems.tally import Refuted, Tally, require_room
from symbolic_st.theorems.verdict import THIS_GAME, Check
from symbolic_st.tracing.functions import DOES_NOT_REPEAT

T = TypeVar("T")


@dataclass(frozen=True)
class Formulas:
    """The parts of the statement that expositions get wrong. The tests swap each for a misprint, and see it refuted."""

    sign: Sign = alternating
    last: bool = False
    kernel: Kernel = taylor_kernel


@dataclass(frozen=True)
class Case:
    game: Game
    order: int
    formulas: Formulas = Formulas()
    index: Index = STII

    @cached_property
    def evaluation(self) -> Evaluation:
        """The claims on one case share the index's values."""
        return Evaluation(self.index)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several claims on this case need."""
        if key not in self._shared:
            self._shared[key] = compute()
        result: T = self._shared[key]
        return result

    @cached_property
    def _shared(self) -> dict[Hashable, Any]:
        return {}

    @property
    def n(self) -> int:
        return self.game.n

    @property
    def is_generic(self) -> bool:
        return isinstance(self.game, GenericGame)


@dataclass(frozen=True)
class Obstacle:
    """Why a route cannot take a case."""

    reason: str
    is_size: bool = True
    """The case is too large. Otherwise it is of the wrong kind, which is told only if no route is of the right one."""


@dataclass(frozen=True)
class Route:
    """One method's way to check a claim. Its functions stand at module level, so it can go to another process."""

    method: str
    run: Callable[[Case, Tally], None]
    obstacle: Callable[[Case], Obstacle | None] | None = None
    unit: str | None = None
    """What it counts, if not the values of a given game or the coefficients of the generic one."""
    note: str = ""
    is_default: Callable[[Case], bool] | None = None
    """Whether it is tried when no method is asked for. If it does not say, it is."""


@dataclass(frozen=True)
class Claim:
    name: str
    sides: tuple[str, str]
    routes: tuple[Route, ...]
    """The preferred one comes first."""
    uses_order: bool = True
    of_any_index: bool = False
    """If so, its check names the index."""
    essential: bool = False
    """If so, a case that no route can take is refused rather than listed as not run."""
    vacuous: Callable[[Case], str | None] | None = None
    """Why it says nothing about a case, if so."""
    no_route: str = ""
    """Why it has no routes, if it has none."""
    about: str = EVERY_GAME
    """The games that it covers if the case is generic."""
    weaker: "Claim | None" = None
    """What is checked in its place, under another name, where it is out of reach and was not asked for."""


METHODS = ("literal", "lattice", "symmetry", "counting")
FEWER_CHECKS = "Ask for one order (-k), one claim (--claim) or fewer players."
_TIME_IS_SPENT = "with this order the checks would pass the time limit; name it with -k, or raise --time-limit"
_OTHER_PLAYERS = "the claim needs a game with other players than those for whom this index was made"


@dataclass(frozen=True)
class Job:
    """A claim on a case, with the route that will check it or the reason why none can."""

    claim: Claim
    case: Case
    route: Route | None
    why_not: str = ""
    owed: bool = False
    """It was asked for, so a report that lacks it is undecided."""
    is_optional: bool = False
    """It is run only if the others leave time for it."""

    def require_room(self) -> None:
        """Refuse a job that has more to show than can be held."""
        if self.route is not None and self.route.method in METHODS and self.case.is_generic and self.claim.uses_order:
            n, order = self.case.n, self.case.order
            require_room(4 * (n * order**2 if self.route.method == "symmetry" else count_up_to(n, order) << n))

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
        name = f"Checking {claim.name} for n={case.n}" + (f", k={case.order}" if claim.uses_order else "")
        try:
            with progress.job(name, "Try a smaller case.", progress.allowed_seconds()), suppress(Refuted):
                route.run(case, tally)
        except LimitError as error:
            progress.tick()
            if not error.is_of_time or claim.essential or self.is_optional:
                raise
            note = f"the method {route.method} does not fit in the time limit; to wait for it, raise --time-limit"
            return replace(check, note=note, owed=self.owed)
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
        obstacle = route.obstacle(case) if route.obstacle else None
        if obstacle is None:
            return Job(claim, case, route, owed=asked_for, is_optional=may_be_left_out)
        obstacles.append(obstacle)
    if claim.weaker and not asked_for and (job := plan(claim.weaker, case, method, False, may_be_left_out)).route:
        return job
    told = [obstacle for obstacle in obstacles if obstacle.is_size] or obstacles
    reason = "; ".join(dict.fromkeys(obstacle.reason for obstacle in told))
    reason = reason or claim.no_route or f"the method {method} does not check this claim"
    if claim.essential and not may_be_left_out:
        instead = "Leave the method out, and one is chosen by size" if method else "Try a lower order or fewer players"
        raise LimitError(f"Cannot check {claim.name} for n={case.n}, k={case.order}: {reason}. {instead}.")
    return Job(claim, case, None, reason, owed=asked_for)


def owing_those_never_run(jobs: Sequence[Job], named: Iterable[str]) -> list[Job]:
    """A claim may say nothing in some cases. If one that was named is run in none, it has not been shown."""
    never_run = set(named) - {job.claim.name for job in jobs if job.route}
    return [replace(job, owed=True) if job.claim.name in never_run else job for job in jobs]


def run(jobs: Sequence[Job], show: bool = False, executor: Executor | None = None) -> tuple[Check, ...]:
    """A user's function that fails to repeat itself in one job loses its verdicts in the others too."""
    allowed, start, found = progress.allowed_seconds(), progress.monotonic(), dict[int, Check]()

    def run_those(are_optional: bool) -> None:
        numbers = [number for number, job in enumerate(jobs) if job.is_optional == are_optional]
        chosen, costly = [jobs[number] for number in numbers], 0 if are_optional else None
        each = progress.mapped(partial(Job.run, show=show), chosen, executor, "claims", costly)
        found.update(zip(numbers, each, strict=True))

    with progress.job("Running these checks", FEWER_CHECKS, limits.SWEEP_JOBS * allowed):
        run_those(are_optional=False)
    with suppress(LimitError), progress.job("Running further orders", "", allowed - (progress.monotonic() - start)):
        run_those(are_optional=True)
    checks = [
        found[number] if number in found else replace(job, route=None, why_not=_TIME_IS_SPENT).run()
        for number, job in enumerate(jobs)
    ]
    fickle = {check.index for check in checks if check.note == DOES_NOT_REPEAT}
    return tuple(_withdrawn(check) if check.index in fickle and check.method else check for check in checks)


def _withdrawn(check: Check) -> Check:
    found = replace(check, witness=None, condition=None, proof=None, comparisons=(), fails_at_empty_set_only=False)
    return replace(found, verdict="undecided", note=DOES_NOT_REPEAT)
