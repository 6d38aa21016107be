"""Which index obeys which axiom, and which known index a user's own is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from symbolic_st import progress
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, LimitError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.games.generic_game import generic
from symbolic_st.indices.catalogue import KNOWN, find
from symbolic_st.indices.index import Index
from symbolic_st.theorems.catalogue import claim_key
from symbolic_st.theorems.claim import Case
from symbolic_st.theorems.index_claims import axiom_claim, law_claim
from symbolic_st.theorems.laws import AXIOMS, Dividends, Equations, Laws
from symbolic_st.theorems.subject import Subject
from symbolic_st.theorems.verdict import Check
from symbolic_st.theorems.verification import plan


@dataclass(frozen=True)
class AxiomTable(Displayable):
    """`table["SII", "efficiency"]` is a check, with a witness if it fails. So is `table["mine", "equals SII"]`."""

    n: int
    order: int
    checks: tuple[Check, ...]
    """One for each index and axiom."""
    comparisons: tuple[Check, ...]
    """For each index of the user's own and each known one: whether they are equal on the non-empty coalitions."""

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


def axioms(n: int, order: int, index: str | Index | Iterable[str | Index] | None = None) -> AxiomTable:
    """Check every axiom, for every game with n players, on the known indices or on the given ones.

    >>> table = axioms(n=3, order=2, index="SII")
    >>> table["SII", "dummy"].verdict, table["SII", "efficiency"].verdict
    ('proved', 'refuted')
    """
    game = generic(n)
    order = game.roster.order(order)
    others: list[Index] = [known for known in KNOWN if known.takes(order)]
    indices = others if index is None else [find(each) for each in one_or_many(index)]
    if len({each.name for each in indices}) < len(indices):
        raise InputError("Two of the indices have the same name. Give each its own.")
    cases = [Case(game, each.order_for(game.roster, order), index=each) for each in indices]
    jobs = [plan(axiom_claim(name), case) for case in cases for name in AXIOMS]
    if jobs and all(isinstance(job.route, str) for job in jobs):
        raise LimitError(f"Cannot check the axioms for n={game.n}, k={order}: {jobs[2].route}. Try fewer players.")
    checks = tuple(job.run() for job in progress.track(jobs, len(jobs), "axioms"))
    comparisons = tuple(_equality(case, other) for case in cases if case.index not in KNOWN for other in others)
    return AxiomTable(game.n, order, checks, comparisons)


def _equality(case: Case, other: Index) -> Check:
    def law(empty_set: bool, laws: Laws, game: Dividends) -> Iterable[Equations]:
        return laws.equals(theirs, empty_set, game)

    theirs = Subject(other)
    check, on_empty_set = (
        plan(law_claim(f"equals {other.name}", partial(law, empty_set), (case.index.name, other.name)), case).run()
        for empty_set in (False, True)
    )
    if check.verdict != "proved":
        return check
    return replace(check, note="on ∅ too" if on_empty_set.verdict == "proved" else "but not on ∅")
