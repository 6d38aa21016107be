"""Deciding identities for every r. A failure counts only once the axiom has failed on a game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from symbolic_st.calculus.notation import SUM_OF_VALUES
from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact.form import ONE, ZERO, LinearForm
from symbolic_st.exact.observer import Untraceable
from symbolic_st.exact.zero import equal
from symbolic_st.games.coalitions import Roster, count_up_to, everyone
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.table import generic
from symbolic_st.indices.index import Index
from symbolic_st.indices.interactions import interactions
from symbolic_st.theorems import runner
from symbolic_st.theorems.axioms.claims import claim_of
from symbolic_st.theorems.axioms.every_n.identities import Identity
from symbolic_st.theorems.axioms.every_n.weights import FORMULA_DIFFERS, SIZES_CHECKED, FollowedWeights, WeightColumn
from symbolic_st.theorems.axioms.statements import Axiom, Statements
from symbolic_st.theorems.runner import Case
from symbolic_st.theorems.tally import Equations, Refuted, Tally
from symbolic_st.theorems.verdict import Witness
from symbolic_st.tracing.ratios import R, Ratio, recurrence

_WEIGHTS_SEARCHED = 24  # Up to this n, a weight that cannot be followed is tried for a counterexample.
_PLAYERS_SEARCHED = 5  # The same, for a claim for every n that is no identity in the weights.
_WITNESS_EQUATIONS = 2**16  # Past this, its witness is evaluated on one coalition of each size.


@dataclass(frozen=True)
class Question:
    """An axiom, and the identities that it asks of the weights of some indices at some order."""

    axiom: Axiom
    identities: Sequence[Identity]
    indices: tuple[Index, ...]
    order: int
    shifts: tuple[int, ...] = (0, 0)
    """For each index, how many players its games lack."""

    @property
    def parts(self) -> list[tuple[Index, int]]:
        return list(zip(self.indices, self.shifts, strict=False))


def decide(question: Question, case: Case, tally: Tally) -> None:
    """The case has the fewest players that its order allows. With a player less, the order would be lower too."""
    if any(question.shifts):
        check = runner.plan(claim_of("", question.axiom), case).run()
        tally.compared += check.compared
        if check.witness:
            _take_witness(check.witness, True, tally)
            return
        if not check:
            tally.doubt = f"at n={case.n}, {check.note}"
            return
        case = replace(case, game=generic(case.n + 1))
    try:
        _decide_by_formulas(question, case, tally)
    except (Untraceable, LimitError) as reason:
        _search_weights(question, case, tally, str(reason).rstrip("."))


def search_games(axiom: Axiom, reason: str, case: Case, tally: Tally) -> None:
    """Where there are no identities, the check for each small n may still refute."""
    tally.doubt, is_least = reason, True
    for n in range(case.n, _PLAYERS_SEARCHED + 1):
        check = runner.plan(claim_of("", axiom), Case(generic(n), case.order, index=case.index)).run()
        tally.compared += check.compared
        if check.witness:
            return _take_witness(check.witness, is_least, tally)
        is_least = is_least and bool(check)
        tally.doubt = f"{reason}; no counterexample was found up to n={n}"
    return None


def _decide_by_formulas(question: Question, case: Case, tally: Tally) -> None:
    order = question.order
    followed = [
        case.once((each, order, shift), partial(FollowedWeights, each, order, shift)) for each, shift in question.parts
    ]
    formulas, threshold = [each.large[0] for each in followed], max(each.large[1] for each in followed)
    residuals = [
        (identity, Ratio.__sub__(*identity.sides(R, formulas)).numerator)
        for identity in question.identities
        if not identity.is_single
    ]
    # A numerator that is not zero shows it within as many steps as its recurrence is long.
    last = max(case.n, threshold + max((len(recurrence(residual)) for _, residual in residuals), default=0))

    def weights_at(r: int) -> list[WeightColumn]:
        return [each.at(r) for each in followed]

    def formulas_match_the_values() -> bool:
        try:
            pairs = [pair for each in followed for pair in each.cross_checks(last + SIZES_CHECKED)]
        except InputError as error:
            raise Untraceable(error) from None
        tally.confirm(FORMULA_DIFFERS, pairs)
        return tally.doubt is None

    def holds_off_the_empty_set() -> bool:
        elsewhere = [identity for identity in question.identities if identity.size != 0]
        if not elsewhere or any(residual for identity, residual in residuals if identity.size != 0):
            return False
        try:
            return _all_hold(elsewhere, last, weights_at) and formulas_match_the_values()
        except Untraceable:
            return False

    for n in range(case.n, last + 1):
        sizes = range(n + 1) if n == case.n else [n]
        if failure := _first_failure(question.identities, sizes, weights_at, tally):
            _refute(question, *failure, n, case, tally)
            if tally.witness and failure[0].size == 0 and holds_off_the_empty_set():
                least_n = tally.note
                tally.fail_at_empty_set_only()
                tally.note = f"{least_n}; {tally.note}"
            return
    coefficients = [c for _, residual in residuals for _, c in residual]
    tally.confirm("an identity in r was neither shown nor refuted", ((c, "=", ZERO) for c in coefficients))
    tally.compared += len(residuals)
    if formulas_match_the_values() and tally.all_hold:
        tally.note = f"by a formula in r for the dividends of r ≥ {threshold} players, and one by one for smaller r"


def _all_hold(identities: Sequence[Identity], last: int, weights_at: Callable[[int], list[WeightColumn]]) -> bool:
    return all(equal(left, right) for _, _, left, right in _instances(identities, range(last + 1), weights_at))


def _search_weights(question: Question, case: Case, tally: Tally, reason: str) -> None:
    """The weights may depend on n, so each n is tried with every r."""
    tally.doubt = reason
    for n in range(case.n, _WEIGHTS_SEARCHED + 1):
        try:
            sizes = range(question.order + 1)
            rows = [
                [[ZERO] * less + each.weights(n - less, question.order, s) for s in sizes]
                for each, less in question.parts
            ]
        except InputError as error:
            if n == case.n:
                raise
            tally.doubt = str(error).rstrip(".")
            return
        if failure := _first_failure(question.identities, range(n + 1), partial(_column, rows), tally):
            _refute(question, *failure, n, case, tally)
            return
        tally.doubt = f"{reason}; no counterexample was found up to n={n}"


def _column(rows: list[list[list[LinearForm]]], r: int) -> list[WeightColumn]:
    return [[Ratio.of(row[r - s] if s <= r else 0) for s, row in enumerate(of_index)] for of_index in rows]


def _instances(
    identities: Sequence[Identity], sizes: Sequence[int], weights_at: Callable[[int], list[WeightColumn]]
) -> Iterator[tuple[Identity, int, LinearForm, LinearForm]]:
    """Those about ∅ come last: I(∅) is partly a convention, so a counterexample elsewhere says more."""
    weights = {r: weights_at(r) for r in sizes}
    for identity in sorted(identities, key=lambda identity: identity.size == 0):
        for r in filter(identity.covers, sizes):
            left, right = identity.sides(Ratio.of(r), weights[r])
            yield identity, r, left.at(r), right.at(r)


def _first_failure(
    identities: Sequence[Identity], sizes: Sequence[int], weights_at: Callable[[int], list[WeightColumn]], tally: Tally
) -> tuple[Identity, int] | None:
    for identity, r, left, right in _instances(identities, sizes, weights_at):
        if equal(left, right) is False:
            return identity, r
        subject = SUM_OF_VALUES if identity.size is None else f"m({identity.size}, r)"
        tally.compare_on(lambda: (tally.game, ""), f"{subject} at r={r}", left, right)
    return None


def _refute(question: Question, identity: Identity, r: int, n: int, case: Case, tally: Tally) -> None:
    """Evaluate the axiom itself on the unanimity game of r players among n."""
    plain, roster, game = Tally(generic(n)), Roster(n), {everyone(r): ONE}
    if n * count_up_to(n, case.order) <= _WITNESS_EQUATIONS:
        equations = list(question.axiom.statement(Statements(case.evaluation, roster, case.order), game))
    else:
        equations = [_by_one_coalition_of_each_size(question, identity, r, roster)]
    with suppress(Refuted):
        for each in sorted(equations, key=lambda each: each.about_empty_set):
            plain.compare_all(each)
    tally.compared += plain.compared
    if plain.witness:
        _take_witness(plain.witness, tally.all_hold, tally)
    else:
        tally.doubt = f"an identity fails at r={r}, but the axiom was not seen to fail on that game"


def _by_one_coalition_of_each_size(question: Question, identity: Identity, r: int, roster: Roster) -> Equations:
    """Where the coalitions are too many to go through. The players of a unanimity game are alike."""
    values = []
    for index, less in question.parts:
        game = DividendGame(Roster(roster.n - less), {everyone(r - less): ONE})
        masks = [everyone(size) for size in range(min(question.order, r - less) + 1)]
        result = interactions(game, index, question.order, coalitions=map(roster.members, masks))
        values.append([Ratio.of(result.at(mask)) for mask in masks])
    left, right = identity.sides(Ratio.of(r), values)
    subject = SUM_OF_VALUES if identity.size is None else "I({S})"
    return Equations({everyone(r): ONE}, subject, [everyone(identity.size or 0)], [left.at(r)], [right.at(r)])


def _take_witness(witness: Witness, is_least: bool, tally: Tally) -> None:
    n = witness.game.n
    tally.witness = witness
    tally.note = (
        f"the least n at which it fails is {n}" if is_least else f"it fails at n={n}, and perhaps at a smaller n"
    )
