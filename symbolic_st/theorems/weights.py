"""An index's weights by sizes, read off its values, or the reason why it has none."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from symbolic_st import limits, progress
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import ONE, ZERO, LinearForm
from symbolic_st.exact.observer import Untraceable
from symbolic_st.exact.polynomials import on_sizes
from symbolic_st.exact.text import exact_text
from symbolic_st.exact.zero import equal
from symbolic_st.games.coalitions import Players, Roster, count_up_to, everyone, is_subset, up_to
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import find
from symbolic_st.theorems.axioms.evaluation import Evaluation, NoValue
from symbolic_st.theorems.axioms.every_n.claims import least_case
from symbolic_st.theorems.axioms.every_n.closed_forms import closed_forms
from symbolic_st.theorems.coverage import means_every_n
from symbolic_st.tracing.functions import DOES_NOT_REPEAT


@dataclass(frozen=True)
class SizeWeights(Displayable):
    """I(S) = Σ_{R ⊇ S} moebius[s, r] δ_R F(∅) = Σ_T derivative[s, t] δ_S F(T), where s = |S| is at most the order."""

    index: str
    n: int | Literal["all"]
    order: int
    moebius: Mapping[Any, Value]
    """For s = |S| and r = |R|: the weight of the dividend δ_R F(∅) in I(S). For every n: for s, a formula in r."""
    derivative: Mapping[Any, Value]
    """For s = |S| and t = |T|: the weight of the derivative δ_S F(T) in I(S). For every n: for s, one in n and t."""

    def __repr__(self) -> str:
        return str(self)


@progress.job("Listing these weights", "Ask for fewer players.")
def weights(index: str | Index, n: Players, order: int | None = None) -> SizeWeights:
    """The weights of any index on dividends, `.moebius[s, r]`, and on derivatives, `.derivative[s, t]`.

    Here s = |S|, r = |R| and t = |T|. `n` is the number of players, or their names. Some indices have no weights that
    depend on these sizes alone. For those an `InputError` names a game that shows it.

    With n="all", `.moebius[s]` is a formula in the symbol r that holds for every n. `.derivative[s]` is one in n and t,
    for each s for which a closed form is found.

    >>> found = weights("STII", n=4, order=2)
    >>> found.moebius[2, 3], found.derivative[2, 1]
    (1/3, 1/6)
    >>> weights("STII", "all", order=2).moebius[2]
    2/(r*(r - 1))
    """
    if means_every_n(n):
        case = least_case(find(index), order)
        try:
            formulas = closed_forms(case.index, case.order)
            if doubt := case.index.caveats.doubt:
                raise Untraceable(doubt)
        except Untraceable as reason:
            raise InputError(
                f"{case.index.name} has no weights for every n, as far as can be shown: {reason}."
            ) from None
        return SizeWeights(case.index.name, "all", case.order, *formulas)
    index, roster = find(index), Roster(n)
    order = index.order_for(roster, order)
    if index.has_weights:
        rows = [index.weights(roster.n, order, size) for size in range(order + 1)]
    else:
        rows = _read_off(index, roster, order)
    moebius = {(s, r): export(weight) for s, row in enumerate(rows) for r, weight in enumerate(row, s)}
    by_size = enumerate(progress.track(rows, len(rows), "weights"))
    derivative = {(s, t): export(weight) for s, row in by_size for t, weight in enumerate(on_sizes(row))}
    return SizeWeights(index.name, roster.n, order, moebius, derivative)


def _read_off(index: Index, roster: Roster, order: int) -> list[list[LinearForm]]:
    """On the unanimity game of R, I(S) is the weight if S ⊆ R, and must be 0 otherwise."""
    n, evaluation = roster.n, Evaluation(index)
    if not index.is_linear:
        limits.require(n, limits.FUNCTION_PLAYERS, "players for the weights of an index that is a function")
    if doubt := evaluation.doubt(roster.labels, order):
        raise _not_shown(index, doubt)
    games, count = n + 1 if index.is_symmetric else 1 << n, count_up_to(n, order)
    limits.require(games * count, limits.AXIOM_EQUATIONS, f"values from which the weights of {index.name} are read")
    first: dict[tuple[int, int], tuple[int, int, LinearForm]] = {}
    carriers = map(everyone, range(n + 1)) if index.is_symmetric else up_to(n, n)
    for carrier in progress.track(carriers, games, "unanimity games"):
        try:
            values = evaluation(roster, order, {carrier: ONE})
        except NoValue as error:
            raise _not_shown(index, str(error)) from None
        for coalition in up_to(n, order):
            found = coalition, carrier, values.get(coalition, ZERO)
            is_inside = is_subset(coalition, carrier)
            peer = first.setdefault((coalition.bit_count(), carrier.bit_count()), found) if is_inside else None
            if not (outcome := equal(found[2], peer[2] if peer else ZERO)):
                lacks = "cannot be shown to have" if outcome is None else "has no"
                against = f"but {_told(roster, *peer)}" if peer else f"which does not contain {roster.text(coalition)}"
                evidence = f"{_told(roster, *found)}, {against}"
                raise InputError(f"{index.name} {lacks} weights that depend on sizes alone: {evidence}.")
    if not evaluation.repeats([(roster.labels, order)], None):
        raise _not_shown(index, DOES_NOT_REPEAT)
    return [[first[s, r][2] for r in range(s, n + 1)] for s in range(order + 1)]


def _not_shown(index: Index, reason: str) -> InputError:
    return InputError(f"{index.name} cannot be shown to have weights: {reason}.")


def _told(roster: Roster, coalition: int, carrier: int, value: LinearForm) -> str:
    text = exact_text(export(value))
    return f"I({roster.text(coalition)}) = {text} on the unanimity game of {roster.text(carrier)}"
