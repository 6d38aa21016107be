"""`verify` and `axioms` for every n: from what a user asks for to the jobs of the runner."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.games.table import generic
from symbolic_st.indices.index import Index
from symbolic_st.theorems import runner
from symbolic_st.theorems.axioms.claims import NO_PAIRS, take_declaration
from symbolic_st.theorems.axioms.every_n.deciding import Question, decide, search_games
from symbolic_st.theorems.axioms.every_n.identities import IDENTITIES, equality
from symbolic_st.theorems.axioms.statements import AXIOMS, NAMED_AXIOMS, Axiom
from symbolic_st.theorems.axioms.users import sorted_claims
from symbolic_st.theorems.claim_names import claims_named
from symbolic_st.theorems.coverage import EVERY_GAME, EVERY_N
from symbolic_st.theorems.runner import Case, Claim, Route
from symbolic_st.theorems.verdict import Check, Report

_NO_WEIGHTS = "for every n, only an index that is given by weights on sizes is decided"
_NO_ORDER = "For every n, name the order (-k)."
_NO_AXIOM = "only the built-in axioms are decided for every n"


def verify_every_n(
    order: object, claim: object, index: Index, method: str | None, show: bool, executor: Executor | None
) -> Report:
    if method is not None:
        raise InputError("A claim for every n has only one method. Leave the method out.")
    names, own = sorted_claims([] if claim is None else one_or_many(claim))
    if not names and not own:
        raise InputError(f"For every n, name a claim (--claim): one of {', '.join(AXIOMS)}.")
    for name in names:
        claims_named(name, index)  # It refuses a name that is not known.
    names += [axiom.name for axiom in own]
    cases = {case.order: case for case in (least_case(index, k) for k in one_or_many(order))}
    if not cases:
        raise InputError(_NO_ORDER)
    jobs = [job for case in cases.values() for job in _jobs(names, case)]
    return Report(_run(runner.owing_those_never_run(jobs, names), show, executor))


def checks_for_every_n(names: Sequence[str], cases: Iterable[Case]) -> tuple[Check, ...]:
    return _run([job for case in cases for job in _jobs(names, case)])


def equality_for_every_n(case: Case, other: Index, axiom: Axiom, empty_set: bool) -> Check:
    """Whether the case's index is the other one, which is what the axiom states: on ∅, or on every other coalition."""
    if case.index.has_weights and other.has_weights:
        route = _by_identities(Question(axiom, equality(empty_set, case.order), (case.index, other), case.order))
    else:
        route = _by_search(axiom, _NO_WEIGHTS)
    return _run([runner.plan(_claim(f"equals {other.name}", axiom.sides, route), case)])[0]


def least_case(index: Index, order: object) -> Case:
    """The case with the fewest players that the order allows."""
    if index.players is not None:
        raise InputError(
            f"This {index.name} names its players, so it has no claim for every n. Give their number as n."
        )
    if order is None and index.orders != "first":
        raise InputError(_NO_ORDER)
    k = 1 if order is None else whole_number("order", order, 1)
    limits.require(k, limits.EVERY_N_ORDER, "the order of a claim for every n")
    game = generic(k)
    return Case(game, index.order_for(game.roster, k), index=index)


def _jobs(names: Iterable[str], case: Case) -> Iterator[runner.Job]:
    for name in dict.fromkeys(names):
        if name not in NAMED_AXIOMS:
            yield runner.Job(_claim(name, ("left", "right")), case, None, _NO_AXIOM, owed=True)
        elif name == "recursion" and case.order == 1:
            yield runner.Job(_claim(name, AXIOMS[name].sides), case, None, NO_PAIRS)
        else:
            yield runner.plan(_claim(name, NAMED_AXIOMS[name].sides, _route(name, case)), case, asked_for=True)


def _claim(name: str, sides: tuple[str, str], *routes: Route) -> Claim:
    return Claim(name, sides, routes, of_any_index=True, about=EVERY_N)


def _route(name: str, case: Case) -> Route:
    axiom, index = NAMED_AXIOMS[name], case.index
    if axiom.construction(index):
        return Route("declaration", partial(take_declaration, axiom))
    if not index.has_weights:
        return _by_search(axiom, _NO_WEIGHTS)
    if name == "recursion":
        return _by_identities(Question(axiom, IDENTITIES[name](case.order), (index, index), case.order, (0, 1)))
    order = 1 if name == "shapley-value" else case.order
    return _by_identities(Question(axiom, IDENTITIES[name](order), (index,), order))


def _by_identities(question: Question) -> Route:
    return Route("identities", partial(decide, question), unit="equations")


def _by_search(axiom: Axiom, reason: str) -> Route:
    return Route("search", partial(search_games, axiom, reason), unit="equations")


def _run(jobs: Sequence[runner.Job], show: bool = False, executor: Executor | None = None) -> tuple[Check, ...]:
    """A refuted check has the players of its witness, as that is the n for which it is refuted."""
    checks = (replace(check, for_every_n=True) for check in runner.run(jobs, show, executor))
    return tuple(replace(c, players=c.witness.game.players, about=EVERY_GAME) if c.witness else c for c in checks)
