"""The uniqueness theorem, as a linear system whose unknowns are the values of an index on the unanimity games."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import derivative
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export, one_or_many
from symbolic_st.exact.form import ONE, UNIT, ZERO, Form, Scalar, combine, scalar
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player, Roster
from symbolic_st.indices.catalogue import KNOWN, STII
from symbolic_st.indices.custom import FunctionIndex
from symbolic_st.indices.index import Index
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.axioms.statements import AXIOMS, Statements
from symbolic_st.theorems.catalogue import claim_key
from symbolic_st.theorems.tally import Dividends
from symbolic_st.theorems.verdict import Verdict

CHARACTERISING = ("dummy", "symmetry", "efficiency", "interaction-distribution")

Cell = tuple[int, int]
"""S and R, for the value I(S) on the unanimity game of R."""
Row = dict[int, Scalar]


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
    """That of the affine space of solutions, or None if there is no solution."""
    known: tuple[str, ...]
    """The known indices that are solutions."""
    other: Index | None
    """A solution that is not Shapley-Taylor, for games with n players."""
    differences: tuple[Difference, ...]
    """Everywhere that it differs."""

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return str(self)


def uniqueness(n: int, order: int, *, without: str | Iterable[str] = ()) -> Uniqueness:
    """Solve dummy, symmetry, efficiency and interaction distribution, or all but some, over all linear indices.

    >>> uniqueness(4, 2).verdict, uniqueness(4, 2, without="interaction distribution").dimension
    ('proved', 3)
    """
    roster = Roster(n)
    order = roster.order(order)
    limits.require(roster.n, limits.UNIQUENESS_PLAYERS, "players in the uniqueness system")
    dropped = [claim_key(name) for name in one_or_many(without)]
    if unknown := [name for name in dropped if name not in CHARACTERISING]:
        raise InputError(f"without={brief(unknown[0])} must be one of {', '.join(CHARACTERISING)}.")
    kept = tuple(name for name in CHARACTERISING if name not in dropped)
    cells = [(coalition, carrier) for carrier in up_to(roster.n, roster.n) for coalition in up_to(roster.n, order)]
    rows = _equations(kept, roster, order, cells)
    dimension, candidates = _solve(rows, len(cells))
    vectors = {index.name: _vector(index, roster, order, cells) for index in KNOWN if index.takes(order)}
    known = tuple(name for name, vector in vectors.items() if _satisfies(vector, rows))
    ours = vectors[STII.name]
    if not all(_satisfies(candidate, rows) for candidate in candidates):
        raise RuntimeError("The solver returned something that is not a solution.")
    if dimension and STII.name in known:  # The nearest other solution is the easiest to read.
        candidates = [[x + b - a for x, a, b in zip(ours, *candidates, strict=True)]]
    other = next((candidate for candidate in candidates if candidate != ours), None)
    differences = tuple(
        Difference(roster.members(coalition), roster.members(carrier), export(Form.of(x)), export(Form.of(y)))
        for (coalition, carrier), x, y in zip(cells, other or ours, ours, strict=True)
        if x != y
    )
    verdict: Verdict = "proved" if candidates == [ours] and dimension == 0 else "refuted"
    index = None if other is None else _as_index(dict(zip(cells, other, strict=True)), roster.n, order)
    return Uniqueness(verdict, roster.n, order, kept, len(cells), len(rows), dimension, known, index, differences)


def _equations(names: Iterable[str], roster: Roster, order: int, cells: list[Cell]) -> list[Row]:
    """Run the axioms on the index whose values are unknowns. The last column holds the constants."""
    unknowns = {cell: sympy.Dummy() for cell in cells}
    columns = {symbol: column for column, symbol in enumerate([*unknowns.values(), UNIT])}

    def evaluate(_: Roster, __: int, game: Dividends) -> dict[int, Form]:
        weights = {carrier: dividend.coefficients[UNIT] for carrier, dividend in game.items()}
        return {c: Form({unknowns[c, carrier]: w for carrier, w in weights.items()}) for c in statements.coalitions}

    statements = Statements(evaluate, roster, order)
    residuals = dict.fromkeys(
        left - right
        for carrier in progress.track(up_to(roster.n, roster.n), 1 << roster.n, "equations")
        for name in names
        for equations in AXIOMS[name].statement(statements, {carrier: ONE})
        for left, right in equations.pairs()
    )
    return [{columns[term]: c for term, c in residual.coefficients.items()} for residual in residuals if residual]


def _solve(rows: list[Row], width: int) -> tuple[int | None, list[list[Scalar]]]:
    """The dimension of the solutions, and as many as two of them."""
    entries = {i: {j: sympy.QQ(c.numerator, c.denominator) for j, c in row.items()} for i, row in enumerate(rows)}
    reduced, pivots = DomainMatrix(entries, (len(rows), width + 1), sympy.QQ).rref(method="GJ")
    if width in pivots:
        return None, []
    free, echelon = sorted(set(range(width)) - set(pivots)), reduced.to_dod()
    solutions = []
    for ones in [[], free[:1]] if free else [[]]:  # The free unknowns that are set to 1.
        solution: list[Scalar] = [int(column in ones) for column in range(width)]
        for i, pivot in enumerate(pivots):
            solution[pivot] = -sum(scalar(echelon[i][column]) for column in (*ones, width) if column in echelon[i])
        solutions.append(solution)
    return len(free), solutions


def _vector(index: Index, roster: Roster, order: int, cells: list[Cell]) -> list[Scalar]:
    evaluation = Evaluation(index)
    values = {carrier: evaluation(roster, order, {carrier: ONE}) for carrier in range(1 << roster.n)}
    return [values[carrier].get(coalition, ZERO).coefficients.get(UNIT, 0) for coalition, carrier in cells]


def _satisfies(vector: list[Scalar], rows: list[Row]) -> bool:
    extended = [*vector, 1]
    return not any(sum(c * extended[column] for column, c in row.items() if extended[column]) for row in rows)


def _as_index(table: Mapping[Cell, Scalar], n: int, order: int) -> Index:
    return FunctionIndex("another solution", partial(_value_from_table, table, n, order))


def _value_from_table(
    table: Mapping[Cell, Scalar], n: int, order: int, game: Game, coalition: frozenset[Player], k: int
) -> Value:
    if (game.n, k) != (n, order):
        raise InputError(f"this index is defined for n={n}, k={order} only")
    mask = game.roster.mask(coalition)
    return export(combine((table[mask, c], derivative(game, c)) for c in range(1 << n) if table[mask, c]))
