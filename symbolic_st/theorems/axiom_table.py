"""Which index obeys which axiom, and which known index a user's own is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, LimitError, brief
from symbolic_st.exact.convert import one_or_many, whole_number
from symbolic_st.games.table import generic
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import KNOWN, find
from symbolic_st.theorems import runner
from symbolic_st.theorems.axioms.claims import claim_of
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.axioms.every_n.claims import checks_for_every_n, equality_for_every_n, least_case
from symbolic_st.theorems.axioms.statements import AXIOMS, Axiom, Statements
from symbolic_st.theorems.axioms.users import UsersAxiom, chosen_axioms
from symbolic_st.theorems.claim_names import claim_key
from symbolic_st.theorems.coverage import means_every_n
from symbolic_st.theorems.runner import Case
from symbolic_st.theorems.tally import Dividends, Equations
from symbolic_st.theorems.verdict import Check


@dataclass(frozen=True)
class AxiomTable(Displayable):
    """Which index obeys which axiom. `table["SII", "efficiency"]` is one check, with a counterexample if it fails.

    An index of your own is also compared with the standard ones, as in `table["mine", "equals SII"]`.
    """

    n: int | Literal["all"]
    order: int
    checks: tuple[Check, ...]
    """One for each index and axiom."""
    comparisons: tuple[Check, ...]
    """For each index of the user's own and each known one: whether they are equal on the non-empty coalitions."""

    @property
    def is_decided(self) -> bool:
        """Whether every axiom was proved or refuted, apart from those that say nothing at this n and k."""
        return not any(check.owed or check.verdict == "undecided" for check in self.checks)

    def __getitem__(self, key: tuple[str | Index, str]) -> Check:
        if not isinstance(key, tuple) or len(key) != 2:
            raise InputError("Look a check up by index and axiom, as in table['STII', 'efficiency'].")
        index, claim = key
        name = index if any(check.index == index for check in self.checks) else find(index).name
        for check in self.checks + self.comparisons:
            if check.index == name and claim_key(check.claim) == claim_key(claim):
                return check
        raise InputError(
            f"The table has no entry for {brief(name)} and {brief(claim)}. The axioms: {', '.join(AXIOMS)}."
        )

    def __repr__(self) -> str:
        return str(self)


def axioms(
    n: int | Literal["all"],
    order: int,
    index: str | Index | Iterable[str | Index] | None = None,
    *,
    also: str | Callable[..., Any] | Iterable[str | Callable[..., Any]] = (),
) -> AxiomTable:
    """Make the table of which index obeys which axiom, on every game with n players.

    `index` is one index or a list of them; by default the table has the standard ones. `also` adds columns:
    "efficiency-sum", "empty-set", or axioms of your own as for `characterise`. With n="all", a proof covers every
    number of players at this order, and a refutation names the least number at which the axiom fails.

    >>> table = axioms(n=3, order=2, index="SII")
    >>> table["SII", "dummy"].verdict, table["SII", "efficiency"].verdict
    ('proved', 'refuted')
    """
    if means_every_n(n):
        order = whole_number("order", order, 1)
        cases = [least_case(each, order) for each in _chosen(index, order)]
        checks = checks_for_every_n([*AXIOMS, *chosen_axioms(also)], cases)
        return AxiomTable("all", order, checks, tuple(_comparisons(cases, equality_for_every_n)))
    game = generic(n)
    order = game.roster.order(order)
    cases = [Case(game, each.order_for(game.roster, order), index=each) for each in _chosen(index, order)]
    claims = [
        axiom.claim() if isinstance(axiom, UsersAxiom) else claim_of(name, axiom)
        for name, axiom in (AXIOMS | chosen_axioms(also)).items()
    ]
    jobs = [runner.plan(claim, case, asked_for=True) for case in cases for claim in claims]
    computed = [job for job in jobs if job.claim.name not in ("linearity", "symmetry")]  # Those can be declared.
    if computed and not any(job.route for job in computed):
        raise LimitError(
            f"Cannot check the axioms for n={game.n}, k={order}: {computed[0].why_not}. Try fewer players."
        )
    return AxiomTable(game.n, order, runner.run(jobs), tuple(_comparisons(cases, _equality)))


def _standard(order: int) -> list[Index]:
    return [index for index in KNOWN if index.takes(order)]


def _chosen(index: str | Index | Iterable[str | Index] | None, order: int) -> list[Index]:
    indices = _standard(order) if index is None else [find(each) for each in one_or_many(index)]
    if len({each.name for each in indices}) < len(indices):
        raise InputError("Two of the indices have the same name. Give each its own.")
    return indices


def _comparisons(cases: list[Case], check: Callable[[Case, Index, Axiom, bool], Check]) -> Iterator[Check]:
    """Each other index against each standard one, on the non-empty coalitions. The note tells of ∅, a convention."""

    def equality(case: Case, other: Index, empty_set: bool) -> Check:
        axiom = Axiom(partial(_equals, Evaluation(other), empty_set), (case.index.name, other.name))
        return check(case, other, axiom, empty_set)

    notes = {"proved": "on ∅ too", "refuted": "but not on ∅"}
    for case in cases:
        for other in [] if case.index in KNOWN else _standard(case.order):
            found = equality(case, other, empty_set=False)
            if found.verdict == "proved":
                on_empty_set = equality(case, other, empty_set=True)
                found = replace(found, note=notes.get(on_empty_set.verdict, "undecided on ∅"))
            yield found


def _equals(other: Evaluation, empty_set: bool, statements: Statements, game: Dividends) -> Iterable[Equations]:
    return statements.equals(other, empty_set, game)


def _equality(case: Case, other: Index, axiom: Axiom, empty_set: bool) -> Check:
    """For one n the axiom says it all, `empty_set` included."""
    return runner.plan(claim_of(f"equals {other.name}", axiom), case).run()
