"""All linear indices that obey some axioms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import derivative
from symbolic_st.display import Displayable
from symbolic_st.errors import CoalitionError, InputError
from symbolic_st.exact.algebra import is_polynomial, multiply
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import ONE, UNIT, ZERO, LinearForm, Scalar, Term, combine, scalar, total
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.exact.observer import Unknown
from symbolic_st.exact.zero import equal
from symbolic_st.games.coalitions import Player, Roster, up_to
from symbolic_st.games.game import Game
from symbolic_st.indices.custom import FunctionIndex
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import NAMED
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.axioms.statements import Axiom, Statements
from symbolic_st.theorems.axioms.users import UsersAxiom, chosen_axioms
from symbolic_st.theorems.conjectures.cases import Facts, Unknowns
from symbolic_st.theorems.conjectures.claims import UsersFunction, game_names
from symbolic_st.theorems.coverage import refuse_every_n
from symbolic_st.theorems.tally import Dividends
from symbolic_st.tracing.formulas import Relation, members
from symbolic_st.tracing.functions import DOES_NOT_REPEAT


class Cell(NamedTuple):
    """The value I(S), of this order, on the unanimity game of R among n players. An index sees their positions only."""

    n: int
    order: int
    coalition: int
    carrier: int


CellEquation = frozenset[tuple[Cell | None, Scalar]]
"""These multiples of the unknowns add up to 0. None stands for the number 1."""


def cells_of(n: int, order: int) -> list[Cell]:
    return [Cell(n, order, coalition, carrier) for carrier in up_to(n, n) for coalition in up_to(n, order)]


class UnknownIndex(Index):
    """Gives each cell a symbol, and notes at which numbers of players and orders it was asked."""

    name = "I"

    def __init__(self, most_players: int) -> None:
        self.settings: dict[tuple[int, int], None] = {}
        self._most_players = most_players
        self._symbols: dict[Cell, sympy.Symbol] = {}
        self._cells: dict[Term, Cell | None] = {UNIT: None}

    def equations(self, axiom: Axiom | UsersAxiom, n: int, order: int) -> list[CellEquation]:
        rows = self._of_users(axiom, n, order) if isinstance(axiom, UsersAxiom) else self._of_ours(axiom, n, order)
        return list(dict.fromkeys(frozenset(row.items()) for row in rows if row))

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        dividends = subset_sums(object_array(map(game.at, range(1 << game.n))), -1)
        by_carrier = {carrier: dividend for carrier, dividend in enumerate(dividends) if dividend}
        return lambda coalition: self.value(game.n, order, coalition, by_carrier)

    def value(self, n: int, order: int, coalition: int, dividends: Dividends) -> LinearForm:
        if n > self._most_players:
            raise InputError(
                f"An axiom asks about {n} players, which is more than n. Let its argument be the larger game, and get "
                "the smaller one from that with `restrict` or `merge`."
            )
        self.settings[n, order] = None
        parts = (
            (dividend, self._symbol(Cell(n, order, coalition, carrier))) for carrier, dividend in dividends.items()
        )
        return total(multiply(dividend, LinearForm({symbol: 1})) for dividend, symbol in parts)

    def _symbol(self, cell: Cell) -> sympy.Symbol:
        if cell not in self._symbols:
            self._symbols[cell] = Unknown("I")
            self._cells[self._symbols[cell]] = cell
        return self._symbols[cell]

    def _of_ours(self, axiom: Axiom, n: int, order: int) -> Iterator[dict[Cell | None, Scalar]]:
        def evaluate(roster: Roster, k: int, game: Dividends) -> dict[int, LinearForm]:
            return {coalition: self.value(roster.n, k, coalition, game) for coalition in up_to(roster.n, k)}

        statements = Statements(evaluate, Roster(n), order)
        for carrier in up_to(n, n):
            for equations in axiom.statement(statements, {carrier: ONE}):
                for left, right in equations.pairs():
                    yield {self._cells[term]: c for term, c in (left - right).coefficients.items()}

    def _of_users(self, axiom: UsersAxiom, n: int, order: int) -> Iterable[dict[Cell | None, Scalar]]:
        """The axiom holds for all games exactly if the factor of each product of their values is zero."""
        claim, roster = axiom.about(self, order), Roster(n)
        unknowns = Unknowns(roster, game_names(claim))
        traced = UsersFunction(claim, roster, game_names(claim), unknowns.names)
        try:
            traced.explore(Facts.none(unknowns))
        except CoalitionError:
            if n == self._most_players:
                raise
            return []  # It names a player, or a size of coalition, that a game this small does not have.
        if doubt := traced.doubt or traced.omission or (None if traced.repeats() else DOES_NOT_REPEAT):
            raise InputError(f"The axiom {axiom.name!r} gives no equations: {doubt}.")
        if traced.has_read_a_game:
            traced.require_a_comparison(f"axiom {axiom.name!r}")
        not_linear = InputError(
            f"The axiom {axiom.name!r} must consist of equations that are linear in the index, without "
            "parameters. `verify` can check any other axiom for a given index."
        )
        rows: dict[tuple[int, Term], dict[Cell | None, Scalar]] = {}
        for number, part in enumerate(members("and", traced.statement)):
            if not isinstance(part, Relation) or part.sign != "=":
                raise not_linear
            for term, coefficient in part.surplus.coefficients.items():
                rest, unknown = term.as_independent(*term.free_symbols - traced.notation.values.keys(), as_Add=False)
                if unknown not in self._cells or not is_polynomial(LinearForm({rest: 1})):
                    raise not_linear
                rows.setdefault((number, rest), {})[self._cells[unknown]] = coefficient
        return rows.values()


Members = tuple[Player, ...]


@dataclass(frozen=True)
class Characterisation(Displayable):
    """The linear indices of one order, for n players, that obey some axioms."""

    n: int
    order: int
    axioms: tuple[str, ...]
    dimension: int | None
    """The number of free parameters in the general solution: 0 if there is just one index, None if there is none."""
    known: tuple[str, ...]
    """The names of the built-in indices that obey the axioms."""
    values: Mapping[tuple[Members, Members], Value]
    """The general solution: for each S and R, the value I(S) on the unanimity game of R."""
    parameters: tuple[sympy.Symbol, ...]
    """The free parameters of the general solution: p1, p2 and so on."""
    solution: Index | None
    """The general solution as an index, with the parameters in its values."""
    system: "LinearSystem" = field(repr=False, compare=False)

    @cached_property
    def redundant(self) -> tuple[str, ...]:
        """The axioms that follow from the others. Any one of them can be left out without changing the solutions."""
        if self.dimension is None:
            return ()
        equations = self.system.equations
        return tuple(name for name in equations if self.system.solve(without=name)[0] == self.dimension)

    def __bool__(self) -> bool:
        """Whether exactly one index obeys the axioms."""
        return self.dimension == 0

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True)
class LinearSystem:
    equations: Mapping[str, Sequence[CellEquation]]
    """Those of each axiom."""
    asked: Sequence[Cell]
    others: Sequence[Cell]
    """Those of smaller games, other orders, and ∅ if it is not asked about. Their freedom does not count."""

    def distinct(self, without: str | None = None) -> list[CellEquation]:
        return list(dict.fromkeys(chain(*(rows for name, rows in self.equations.items() if name != without))))

    def solve(self, without: str | None = None) -> tuple[int | None, dict[Cell, LinearForm]]:
        """The dimension, and each cell in the parameters p1, p2, ... Free cells that were not asked about are 0.

        The other cells come first, so in echelon form a row that starts among the asked ones holds none of them.
        """
        cells, rows = [*self.others, *self.asked], self.distinct(without)
        columns = {cell: column for column, cell in enumerate([*cells, None])}
        entries = {
            number: {columns[cell]: sympy.QQ(c.numerator, c.denominator) for cell, c in row}
            for number, row in enumerate(rows)
        }
        reduced, pivots = DomainMatrix(entries, (len(rows), len(columns)), sympy.QQ).rref(method="GJ")
        if columns[None] in pivots:
            return None, {}
        free = sorted(set(range(len(self.others), len(cells))) - set(pivots))
        chosen = {column: LinearForm({sympy.Symbol(f"p{number}"): 1}) for number, column in enumerate(free, 1)}
        chosen[columns[None]] = ONE
        solution, echelon = dict(chosen), reduced.to_dod()
        for number, pivot in enumerate(pivots):
            solution[pivot] = combine((-scalar(c), chosen[j]) for j, c in echelon[number].items() if j in chosen)
        return len(free), {cell: solution.get(column, ZERO) for column, cell in enumerate(cells)}

    def is_solved_by(self, value: Callable[[Cell], LinearForm]) -> bool:
        sums = (combine((c, ONE if cell is None else value(cell)) for cell, c in row) for row in self.distinct())
        return all(equal(each, ZERO) for each in sums)


@progress.job("Solving these axioms", "Try fewer players.")
def characterise(
    axioms: Iterable[str | Callable[..., Any]], n: int, order: int, *, empty_set: bool = True
) -> Characterisation:
    """Find all linear indices that obey some axioms, for games with n players.

    An axiom is a name, or a function `axiom(I, F)` that says in equations what is to hold. Inside it,
    `I(game)[S]` is the unknown index's value for S, on any game with at most n players. If some axiom uses a smaller
    game, then all axioms are imposed on games of that size too. With `empty_set=False` the result is about the
    non-empty coalitions only, so indices that differ just in I(∅) count as one.

    >>> found = characterise(["symmetry", "null-player", "efficiency"], n=4, order=1)
    >>> found.dimension, found.known[0], found.redundant
    (0, 'SV', ())
    """
    refuse_every_n(n, "A characterisation")
    roster = Roster(n)
    order = roster.order(order)
    limits.require(roster.n, limits.UNIQUENESS_PLAYERS, "players for characterise and uniqueness")
    chosen = chosen_axioms(axioms)
    system = _system(chosen, roster.n, order, empty_set)
    dimension, cells = system.solve()
    if dimension is not None and not system.is_solved_by(cells.__getitem__):
        raise RuntimeError("The solver returned something that is not a solution.")
    orders = {cell.order for cell in [*system.others, *system.asked]}
    candidates = (index for index in NAMED if all(map(index.takes, orders)))
    known = tuple(index.name for index in candidates if system.is_solved_by(on_cells(index)))
    asked = [] if dimension is None else system.asked
    return Characterisation(
        roster.n,
        order,
        tuple(chosen),
        dimension,
        known,
        {(roster.members(cell.coalition), roster.members(cell.carrier)): export(cells[cell]) for cell in asked},
        tuple(sympy.Symbol(f"p{number + 1}") for number in range(dimension or 0)),
        None if dimension is None else index_with("the general solution", cells),
        system,
    )


def _system(axioms: Mapping[str, Axiom | UsersAxiom], n: int, order: int, empty_set: bool) -> LinearSystem:
    """Linearity is what makes the unanimity games enough. It gives no equation, and is never redundant."""
    unknown = UnknownIndex(n)
    equations: dict[str, list[CellEquation]] = {name: [] for name in axioms if name != "linearity"}
    done: list[tuple[int, int]] = []
    while setting := next((each for each in [(n, order), *unknown.settings] if each not in done), None):
        done.append(setting)
        for name in progress.track(equations, len(equations), "equations"):
            equations[name] += unknown.equations(axioms[name], *setting)
    top = cells_of(n, order)
    others = [cell for setting in done[1:] for cell in cells_of(*setting)]
    others += [cell for cell in top if not (empty_set or cell.coalition)]
    return LinearSystem(equations, [cell for cell in top if empty_set or cell.coalition], others)


def on_cells(index: Index) -> Callable[[Cell], LinearForm]:
    evaluation, rosters = Evaluation(index), {n: Roster(n) for n in range(1, limits.UNIQUENESS_PLAYERS + 1)}
    return lambda cell: evaluation(rosters[cell.n], cell.order, {cell.carrier: ONE}).get(cell.coalition, ZERO)


def index_with(name: str, cells: Mapping[Cell, LinearForm]) -> Index:
    return FunctionIndex(name, partial(_value_from_cells, cells))


def _value_from_cells(cells: Mapping[Cell, LinearForm], game: Game, coalition: frozenset[Player], order: int) -> Value:
    if Cell(game.n, order, 0, 0) not in cells:
        settings = dict.fromkeys(f"n={cell.n}, k={cell.order}" for cell in cells)
        raise InputError(f"this index is defined for {' and '.join(settings)} only")
    mask = game.roster.mask(coalition)
    weights = {carrier: cells[Cell(game.n, order, mask, carrier)] for carrier in range(1 << game.n)}
    return export(total(multiply(weight, derivative(game, carrier)) for carrier, weight in weights.items() if weight))
