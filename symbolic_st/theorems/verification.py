"""Choosing claims and methods, and running them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, LimitError, brief
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.game import Game, require_game
from symbolic_st.theorems.catalogue import SHAPLEY_TAYLOR
from symbolic_st.theorems.claim import Case, Claim, Route
from symbolic_st.theorems.tally import Refuted, Tally, require_room
from symbolic_st.theorems.verdict import Check, Report

METHODS = ("literal", "lattice", "symmetry")
_LITERAL_BY_DEFAULT = 5  # Up to here the method that is easiest to read costs nothing.


@dataclass(frozen=True)
class Job:
    """A claim on a case, with the route that will check it or the reason why none can."""

    claim: Claim
    case: Case
    route: Route | str

    def run(self, show: bool = False) -> Check:
        claim, case, route = self.claim, self.case, self.route
        scope = f"every game with {case.n} player{'s' * (case.n > 1)}" if case.is_generic else "this game"
        order = case.order if claim.uses_order else None
        check = Check(claim.name, "not run", case.game.players, order, scope, sides=claim.sides)
        if isinstance(route, str):
            return replace(check, note=route)
        tally = Tally(case.game, show)
        with suppress(Refuted):
            route.run(case, tally)
        return replace(
            check,
            verdict=tally.verdict,
            method=route.method,
            compared=tally.compared,
            unit=route.unit or ("coefficients" if case.is_generic else "values"),
            note=route.note,
            witness=tally.witness,
            comparisons=tuple(tally.comparisons),
        )


def plan(claim: Claim, case: Case, method: str | None = None) -> Job:
    """Take the first route that reaches the case. A method that is asked for binds the claims that offer a choice."""
    routes = list(claim.routes)
    if method is not None and len(routes) > 1:
        routes = [route for route in routes if route.method == method]
    elif case.n > _LITERAL_BY_DEFAULT and len(routes) > 1:
        routes = [route for route in routes if route.method != "literal"]
    obstacles = []
    for route in routes:
        if (obstacle := route.obstacle(case)) is None:
            return Job(claim, case, route)
        obstacles.append(obstacle)
    reason = "; ".join(obstacles) or f"the method {method} does not check this claim"
    if claim.essential:
        instead = "Leave the method out, and one is chosen by size" if method else "Try a lower order or fewer players"
        raise LimitError(f"Cannot check {claim.name} for n={case.n}, k={case.order}: {reason}. {instead}.")
    return Job(claim, case, reason)


def verify(
    game: Game | Iterable[Game],
    order: int | Iterable[int] | None = None,
    *,
    claim: str | Iterable[str] | None = None,
    method: str | None = None,
    show: bool = False,
) -> Report:
    """Check claims exactly. On the generic game, that proves them for every game with as many players.

    Without `order`, every k is checked. Several games and orders make a sweep, which leaves out the pairs with k > n.
    Without `claim`, Theorem 3, efficiency and the steps between are checked. `show=True` keeps both sides of every
    comparison.

    >>> from symbolic_st.games import generic
    >>> report = verify(generic(4), order=2, claim="theorem-3")
    >>> report.verdict, report.scope, report.method, report.compared
    ('proved', 'every game with 4 players', 'literal', 176)
    """
    if method is not None and method not in METHODS:
        raise InputError(f"method={brief(method)} must be one of {', '.join(METHODS)}.")
    claims = _claims(claim)
    jobs: list[Job] = []
    forecast = 0.0
    for each, orders in _cases(game, order):
        wanted = [(c, k) for k in orders for c in claims if c.uses_order] + [(c, 1) for c in claims if not c.uses_order]
        for c, k in wanted:
            jobs.append(job := plan(c, Case(each, k), method))
            forecast += 0 if isinstance(job.route, str) else job.route.seconds(job.case)
            if show and job.case.is_generic and c.essential and getattr(job.route, "method", None) != "symmetry":
                require_room(4 * count_up_to(each.n, k) << each.n)
            if forecast > limits.VERIFY_SECONDS:
                raise LimitError(
                    f"These checks would take more than {limits.VERIFY_SECONDS // 60} minutes. "
                    "Ask for one order (-k), one claim (--claim) or fewer players."
                )
    return Report(tuple(job.run(show) for job in progress.track(jobs, len(jobs), "claims")))


def _claims(names: str | Iterable[str] | None) -> Sequence[Claim]:
    if names is None:
        return SHAPLEY_TAYLOR
    known = {claim.name: claim for claim in SHAPLEY_TAYLOR}
    chosen = []
    for name in names if isinstance(names, Iterable) and not isinstance(names, str) else [names]:
        key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
        if key not in known:
            raise InputError(f"claim={brief(name)} must be one of {', '.join(known)}.")
        chosen += [key, "efficiency-per-order"] if key == "efficiency" else [key]
    return [known[key] for key in dict.fromkeys(chosen)]


def _cases(game: Game | Iterable[Game], order: int | Iterable[int] | None) -> list[tuple[Game, list[int]]]:
    games: list[Any] = list(game) if isinstance(game, Iterable) and not isinstance(game, str | dict) else [game]
    for each in games or [game]:
        require_game(each)
    largest = max(games, key=lambda each: each.n).roster
    if order is None:
        order = range(1, largest.n + 1)
    orders = [
        largest.order(k) for k in (order if isinstance(order, Iterable) and not isinstance(order, str) else [order])
    ]
    return [(each, fitting) for each in games if (fitting := [k for k in dict.fromkeys(orders) if k <= each.n])]
