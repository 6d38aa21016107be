"""`verify`: from what a user asks for to the claims and the cases."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any, Literal

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.observer import refuse_in_a_trace
from symbolic_st.games.game import Game, require_game
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import STII, find
from symbolic_st.theorems import runner
from symbolic_st.theorems.axioms.every_n.claims import verify_every_n
from symbolic_st.theorems.axioms.users import sorted_claims
from symbolic_st.theorems.claim_names import claims_named
from symbolic_st.theorems.coverage import means_every_n
from symbolic_st.theorems.runner import METHODS, Case, Claim
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR
from symbolic_st.theorems.verdict import Report


def verify(
    game: Game | Iterable[Game] | Literal["all"],
    order: int | Iterable[int] | None = None,
    *,
    claim: str | Callable[..., Any] | Iterable[str | Callable[..., Any]] | None = None,
    index: str | Index | None = None,
    method: str | None = None,
    show: bool = False,
    executor: Executor | None = None,
) -> Report:
    """Check claims exactly. On the generic game, that proves them for every game with as many players.

    `game` is a game or a list of games. With "all" in its place, the axioms that `claim` names are decided for every
    number of players. `order` is one k or several; an order above a game's number of players is skipped for that game.
    Without `order`, every k is checked on the generic game, and on any other game as many as the time limit allows.

    `claim` is the name of a claim, an axiom of your own as for `characterise`, or a list of these. By default, Theorem
    3, efficiency and the steps of their proofs are checked, and so are the values that `shapley_taylor` returns. If an
    `index` is named, the default is to compare its values with its definitions. A claim or an index that you named but
    that could not be checked in some case makes the report undecided.

    `method` is "literal", "lattice", "symmetry" or "counting"; by default it is chosen by the size of the game.
    `show=True` keeps both sides of every comparison. An `executor` runs the checks in parallel.

    >>> from symbolic_st.games import generic
    >>> report = verify(generic(4), order=2, claim="theorem-3")
    >>> report.verdict, report.scope, report.method, report.compared
    ('proved', 'every game with 4 players', 'literal', 176)
    """
    if method is not None and method not in METHODS:
        raise InputError(f"method={brief(method)} must be one of {', '.join(METHODS)}.")
    subject = STII if index is None else find(index)
    refuse_in_a_trace("calls verify")
    if means_every_n(game):
        return verify_every_n(order, claim, subject, method, show, executor)
    if claim is None:
        claims = list(SHAPLEY_TAYLOR) if subject is STII else []
        named, own = sorted_claims([] if index is None else ["definition"])
    else:
        claims = []
        named, own = sorted_claims(_listed(claim))
    for name in named:
        claims += [each for each in claims_named(name, subject) if each not in claims]
    claims += [axiom.claim() for axiom in own]
    named += [axiom.name for axiom in own]

    jobs: list[runner.Job] = []
    for each, orders in _sweep(game, order, subject):
        for job in _jobs(claims, named, each, orders, subject, method, orders_are_named=order is not None):
            jobs.append(job)
            limits.require(len(jobs), limits.CHECKS, "checks in one call", runner.FEWER_CHECKS)
            if show:
                job.require_room()
    return Report(runner.run(runner.owing_those_never_run(jobs, named), show, executor))


def _jobs(
    claims: list[Claim],
    named: list[str],
    game: Game,
    orders: list[int],
    index: Index,
    method: str | None,
    orders_are_named: bool,
) -> Iterator[runner.Job]:
    """If no order is named, a given game gets its lowest, and then as many more as are within reach and time."""

    def plan(case: Case, uses_order: bool, optional: bool = False) -> list[runner.Job]:
        fitting = (claim for claim in claims if claim.uses_order == uses_order)
        return [runner.plan(claim, case, method, claim.name in named, optional) for claim in fitting]

    for order in orders:
        case = Case(game, order, index=index)
        is_optional = not (orders_are_named or case.is_generic or order == orders[0])
        yield from plan(case, uses_order=True, optional=is_optional)
    yield from plan(Case(game, 1), uses_order=False)


def _listed(things: Any) -> Iterable[Any]:
    return [things] if isinstance(things, dict) else one_or_many(things)


def _sweep(
    game: Game | Iterable[Game] | str, order: int | Iterable[int] | None, index: Index
) -> list[tuple[Game, list[int]]]:
    """Each game, with the orders that it can take."""
    games = list(_listed(game))
    for each in games or [game]:
        if type(each) is int:
            raise InputError(f"{brief(each)} is not a game. For every game with n players, pass sst.games.generic(n).")
        require_game(each)
        index.require_players(each.roster)
    largest = max(games, key=lambda each: each.n).roster
    if order is None:
        order = filter(index.takes, range(1, largest.n + 1))
    orders = dict.fromkeys(index.order_for(largest, k) for k in _listed(order))
    return [(each, fitting) for each in games if (fitting := [k for k in orders if k <= each.n])]
