"""The uniqueness theorem: its four axioms leave one linear index, and that is Shapley-Taylor."""

from collections.abc import Iterable
from dataclasses import dataclass

from symbolic_st import progress
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export, one_or_many, to_form
from symbolic_st.exact.form import UNIT, LinearForm
from symbolic_st.games.coalitions import Player, Roster
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import STII
from symbolic_st.theorems.axioms.characterising import Cell, Characterisation, characterise, index_with, on_cells
from symbolic_st.theorems.claim_names import claim_key
from symbolic_st.theorems.verdict import Verdict

CHARACTERISING = ("dummy", "symmetry", "efficiency", "interaction-distribution")


@dataclass(frozen=True)
class Difference:
    """I(coalition) on the unanimity game of `carrier`, for the other index and for Shapley-Taylor."""

    coalition: tuple[Player, ...]
    carrier: tuple[Player, ...]
    value: Value
    shapley_taylor: Value


@dataclass(frozen=True)
class Uniqueness(Displayable):
    """The linear indices that obey some axioms. The verdict is on the claim that Shapley-Taylor is the only one."""

    verdict: Verdict
    n: int
    order: int
    axioms: tuple[str, ...]
    unknowns: int
    equations: int
    dimension: int | None
    """The number of free parameters in the general solution, or None if there is no solution."""
    known: tuple[str, ...]
    """The names of the built-in indices that obey the axioms."""
    other: Index | None
    """A solution that is not Shapley-Taylor, for games with n players."""
    differences: tuple[Difference, ...]
    """Each value in which `other` differs from Shapley-Taylor."""

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return str(self)


@progress.job("Solving these axioms", "Try fewer players.")
def uniqueness(n: int, order: int, *, without: str | Iterable[str] = ()) -> Uniqueness:
    """Decide whether Shapley-Taylor is the only linear index, for n players, that obeys its axioms.

    The axioms are dummy, symmetry, efficiency and interaction distribution. `without` leaves some of them out. If the
    rest allow another index, the verdict is refuted and the result shows such an index.

    >>> uniqueness(4, 2).verdict, uniqueness(4, 2, without="interaction distribution").dimension
    ('proved', 3)
    """
    dropped = [claim_key(name) for name in one_or_many(without)]
    if unknown := [name for name in dropped if name not in CHARACTERISING]:
        raise InputError(f"without={brief(unknown[0])} must be one of {', '.join(CHARACTERISING)}.")
    found = characterise([name for name in CHARACTERISING if name not in dropped], n, order)
    members, ours = Roster(n).members, on_cells(STII)
    other = _another_solution(found)
    differences = tuple(
        Difference(members(cell.coalition), members(cell.carrier), export(value), export(ours(cell)))
        for cell, value in other.items()
        if value != ours(cell)
    )
    return Uniqueness(
        "proved" if found.dimension == 0 and STII.name in found.known and not differences else "refuted",
        found.n,
        found.order,
        found.axioms,
        len(found.system.asked),
        len(found.system.distinct()),
        found.dimension,
        found.known,
        index_with("another solution", other) if differences else None,
        differences,
    )


def _another_solution(found: Characterisation) -> dict[Cell, LinearForm]:
    """Shapley-Taylor with the first parameter raised by 1, as that is easiest to read; or any, if it is no solution."""
    general = dict(zip(found.system.asked, map(to_form, found.values.values()), strict=False))
    if not found.parameters or STII.name not in found.known:
        return {cell: LinearForm.of(value.coefficients.get(UNIT, 0)) for cell, value in general.items()}
    ours = on_cells(STII)
    return {cell: ours(cell) + value.coefficients.get(found.parameters[0], 0) for cell, value in general.items()}
