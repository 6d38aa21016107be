"""Whether some game meets some formulas: such a game, or a tree of cases of which each is a contradiction.

Every term that is not a value of a game, such as a product, a parameter or a logarithm, is an unknown of its own. So a
contradiction always holds, but a point is a game only if the formulas are linear. A case that has a point may still be
refuted by one quadratic row whose opposite is a sum of squares.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from symbolic_st import limits
from symbolic_st.exact.algebra import is_polynomial
from symbolic_st.exact.form import UNIT, LinearForm, Scalar, Term
from symbolic_st.exact.zero import holds, is_zero
from symbolic_st.games.coalitions import Roster
from symbolic_st.theorems.conjectures.squares import SumOfSquares, as_products, sum_of_squares
from symbolic_st.theorems.linear.equations import CONSTANT, Vector, value_at, weighted_sum
from symbolic_st.theorems.linear.region import Farkas, Region, Row, SolverFault
from symbolic_st.theorems.proof import CLAIM, Contradiction, Fact, Split, Step, cited
from symbolic_st.tracing.formulas import Compound, Expression, Formula, Relation, negation, relations
from symbolic_st.tracing.functions import TOO_MANY_CASES, Unfinished, unknowns_of
from symbolic_st.tracing.values import Names

Origin = tuple[int, Callable[[], Fact]]
"""The factor from the surplus of a relation to its row, and that relation, which is made only if a proof cites it."""


class Unknowns:
    """The place of each term in a vector. The values of the games come first."""

    def __init__(self, roster: Roster, games: Sequence[str]) -> None:
        self.names = Names()
        self._terms = unknowns_of(roster, games)
        self.count = len(self._terms)
        self._places = {UNIT: CONSTANT} | {term: place for place, term in enumerate(self._terms)}

    def vector(self, form: LinearForm) -> Vector:
        if not form.coefficients.keys() <= self._places.keys() or self._has_other_terms(form):
            form = _simplified(form)
            for term in form.coefficients:
                if self._places.setdefault(term, len(self._terms)) == len(self._terms):
                    self._terms.append(term)
        return {self._places[term]: c for term, c in form.coefficients.items()}

    def is_linear(self, formula: Formula) -> bool:
        vectors = [self.vector(each.surplus) for each in relations(formula)]
        for vector in vectors:
            for place in self.others(vector):
                if (extreme := self.extreme(place)) is None:
                    return False
                vectors += [each for each in self.operands(extreme) if each not in vectors]
        return True

    def others(self, vector: Vector) -> list[int]:
        """Its places that are not values of a game."""
        return [place for place in vector if place >= self.count]

    @property
    def has_products(self) -> bool:
        return any(not term.is_Atom for term in self._terms[self.count :])

    def extreme(self, place: int) -> Expression | None:
        return self.names.extremes.get(self._terms[place])

    def operands(self, extreme: Expression) -> list[Vector]:
        return [self.vector(operand.form) for operand in extreme.operands]

    def _has_other_terms(self, form: LinearForm) -> bool:
        return len(self._terms) > self.count and any(self._places[term] >= self.count for term in form.coefficients)


def _simplified(form: LinearForm) -> LinearForm:
    """A number such as log(3) - 1 counts by its sign, and a value such as q/(q+1) + 1/(q+1) - 1 as 0."""
    if is_polynomial(form):
        return form
    if is_zero(form):
        return LinearForm.of(0)
    is_positive = None if form.symbols else holds(form, ">", LinearForm.of(0))
    return form if is_positive is None else LinearForm.of(1 if is_positive else -1)


def rows_of(vector: Vector, sign: str, fact: Callable[[], Fact]) -> list[Row[Origin]]:
    """Those of a relation with this surplus. An equation makes two."""
    rows = [Row(vector, sign in ("<", ">"), (1, fact))]
    return [*rows, Row(weighted_sum([(-1, vector)]), False, (-1, fact))] if sign == "=" else rows


def definition_name(unknown: Term) -> str:
    return f"[{unknown.name}]"


def definition(extreme: Expression) -> Formula:
    """A maximum is at least each operand, and at most one of them. |x| is the maximum of x and -x."""
    value, operands = Expression(extreme.form, is_of_a_game=True), extreme.operands
    if extreme.operator == "abs":
        operands += (Expression(-operands[0].form, None, "-", operands, is_of_a_game=True),)
    beyond, within = ("<=", ">=") if extreme.operator == "min" else (">=", "<=")
    is_reached = Compound("or", tuple(Relation(value, within, operand) for operand in operands))  # type: ignore[arg-type]
    return Compound("and", (*(Relation(value, beyond, operand) for operand in operands), is_reached))  # type: ignore[arg-type]


def alternatives(formula: Formula) -> tuple[Formula, ...]:
    """The ways in which a formula can hold that is not a row or a conjunction. What was not explored has none."""
    match formula:
        case Relation():
            return replace(formula, sign="<"), replace(formula, sign=">")
        case Compound("iff", (first, second)):
            return Compound("and", (first, second)), Compound("and", (negation(first), negation(second)))
        case Compound("if", (condition, then, otherwise)):
            return Compound("and", (condition, then)), Compound("and", (negation(condition), otherwise))
    return formula.parts


def _parts(fact: Fact) -> Iterator[Fact]:
    if isinstance(fact.formula, Compound) and fact.formula.word == "and":
        for number, part in enumerate(fact.formula.parts, 1):
            yield from _parts(Fact(f"{fact.name}.{number}", fact.source, part))
    else:
        yield fact


def _surplus(fact: Fact) -> LinearForm:
    assert isinstance(fact.formula, Relation)
    return fact.formula.surplus


def _is_a_row(formula: Formula) -> bool:
    return isinstance(formula, Relation) and formula.sign != "!="


@dataclass(frozen=True)
class Facts:
    """What is known in one case: a region, and the facts that hold in one of several ways."""

    unknowns: Unknowns
    region: Region[Origin]
    choices: tuple[Fact, ...] = ()
    defined: frozenset[int] = frozenset()
    """The places of each abs, max and min whose definition is among the facts. A row that holds one brings that in."""
    suspects: tuple[Vector, ...] = ()
    """For each quadratic row, a point that meets it and the linear equations."""

    @staticmethod
    def none(unknowns: Unknowns) -> Facts:
        return Facts(unknowns, Region((), {}))

    def given(self, formula: Formula) -> Facts | None:
        """These facts and the formula, unless they contradict each other."""
        try:
            facts = self.assuming([Fact("test", "case", formula)])
            return facts if isinstance(facts, Facts) and isinstance(facts.solve(), Facts) else None
        except SolverFault as fault:
            raise Unfinished(str(fault)) from None

    def against(self, formula: Formula) -> Step | Facts:
        """A proof of the formula, or a case in which it fails."""
        facts = self.assuming([Fact(CLAIM, CLAIM, negation(formula))])
        return facts.solve() if isinstance(facts, Facts) else facts

    def assuming(self, facts: Iterable[Fact], rows: Iterable[Row[Origin]] = ()) -> Facts | Contradiction:
        waiting, new_rows = [part for fact in facts for part in _parts(fact)], list(rows)
        point, choices, defined = dict(self.region.point), [], set(self.defined)
        for fact in waiting:
            if not isinstance(fact.formula, Relation) or not _is_a_row(fact.formula):
                choices.append(fact)
                continue
            vector = self.unknowns.vector(fact.formula.surplus)
            new_rows += rows_of(vector, fact.formula.sign, partial(Fact, *fact))
            for place in self.unknowns.others(vector):
                if place not in defined and (extreme := self.unknowns.extreme(place)):
                    self._value({place: 1}, point)
                    defined.add(place)
                    name = definition_name(extreme.form.expression())
                    waiting += _parts(Fact(name, extreme.operator, definition(extreme)))
        start = self.region if defined == self.defined else Region(self.region.rows, point)
        region = start.within(new_rows) if new_rows else start
        if isinstance(region, Farkas):
            return _contradiction(region)
        return Facts(self.unknowns, region, (*choices, *self.choices), frozenset(defined))

    def solve(self) -> Step | Facts:
        """A proof that no point meets the facts, or a case whose point meets them all."""
        found = self._search(count(), 0)
        return found if isinstance(found, Facts) else found[0]

    def convex_part(self) -> Region[Origin]:
        """A region around the point of a case that `solve` has found. All of it meets the facts."""
        facts = self
        while facts.choices:
            (first, *others), point = facts.choices, dict(facts.region.point)
            case = next(each for each in alternatives(first.formula) if facts._holds(each, point))
            chosen = replace(facts, choices=tuple(others)).assuming([first._replace(formula=case)])
            assert isinstance(chosen, Facts)
            facts = chosen
        return facts.region

    def plain_point(self) -> Vector:
        """For a counterexample, from a case that `solve` has found."""
        region = self.convex_part()
        corner = region.corner() if sum(row.is_strict for row in region.rows) > 1 else region.point
        return region.point if isinstance(corner, Farkas) else corner

    def _search(self, cases: Iterator[int], depth: int) -> tuple[Step, set[str]] | Facts:
        """With a step come the names of the facts that it needs. A split that it does not need is left out."""
        point = dict(self.region.point)
        broken = next((choice for choice in self.choices if not self._holds(choice.formula, point)), None)
        if broken is None:
            end = self._by_squares() if self.unknowns.has_products else self
            return end if isinstance(end, Facts) else (end, {fact.name for fact in cited(end)})
        rest = replace(self, choices=tuple(choice for choice in self.choices if choice is not broken))
        steps, needed = [], {broken.name}
        for case in alternatives(broken.formula):
            if next(cases) >= limits.CASES or depth >= limits.CASE_DEPTH:
                raise Unfinished(TOO_MANY_CASES)
            is_the_claim = broken.name == broken.source == CLAIM and isinstance(broken.formula, Relation)
            facts = rest.assuming([Fact(broken.name, CLAIM if is_the_claim else "case", case)])
            if isinstance(facts, Facts):
                found = facts._search(cases, depth + 1)
            else:
                found = facts, {fact.name for _, fact in facts.multipliers}
            if isinstance(found, Facts):
                return found
            step, names = found
            of_the_case = {name for name in names if f"{name}.".startswith(f"{broken.name}.")}
            if not of_the_case:
                return found
            steps.append((case, step))
            needed |= names - of_the_case
        return Split(broken, tuple(steps)), needed

    def _by_squares(self) -> Contradiction | Facts:
        rows, unknowns, suspects = self.region.rows, self.unknowns, []
        equations = [row.origin[1]() for row in rows if row.origin[0] < 0 and not unknowns.others(row.vector)]
        for row in (row for row in rows if not all(map(unknowns.extreme, unknowns.others(row.vector)))):
            sign, fact = row.origin[0], row.origin[1]()
            if (opposite := as_products(_surplus(fact) * -sign, unknowns.names.extremes)) is None:
                continue
            found = sum_of_squares(opposite, list(map(_surplus, equations)), is_strict=not row.is_strict)
            if isinstance(found, SumOfSquares):
                products = tuple(pair for pair in zip(found.factors, equations, strict=True) if pair[0])
                return Contradiction(((sign, fact),), found.constant, tuple(found.squares), products)
            suspects.append(unknowns.vector(LinearForm(found)))
        return replace(self, suspects=tuple(suspects))

    def _holds(self, formula: Formula, point: dict[int, Scalar]) -> bool:
        match formula:
            case Relation(_, sign, _):
                surplus = self._value(self.unknowns.vector(formula.surplus), point)
                return (
                    (surplus == 0 and sign in ("=", "<=", ">="))
                    or (surplus > 0 and sign != "=")
                    or (surplus < 0 and sign == "!=")
                )
            case Compound("and", parts):
                return all(self._holds(part, point) for part in parts)
            case Compound("iff", (first, second)):
                return self._holds(first, point) == self._holds(second, point)
            case Compound("if", (condition, then, otherwise)):
                return self._holds(then if self._holds(condition, point) else otherwise, point)
        return any(self._holds(part, point) for part in formula.parts)

    def _value(self, vector: Vector, point: dict[int, Scalar]) -> Scalar:
        """Each abs, max and min that no row holds yet is computed, and put into the point."""
        waiting = self.unknowns.others(vector)
        while waiting:
            place = waiting.pop()
            if place in point or place in self.defined or not (extreme := self.unknowns.extreme(place)):
                point.setdefault(place, 0)
                continue
            operands = self.unknowns.operands(extreme)
            if missing := [inner for each in operands for inner in self.unknowns.others(each) if inner not in point]:
                waiting += [place, *missing]
                continue
            values = [value_at(each, point) for each in operands]
            values += [-values[0]] if extreme.operator == "abs" else []
            point[place] = min(values) if extreme.operator == "min" else max(values)
        return value_at(vector, point)


def _contradiction(farkas: Farkas[Origin]) -> Contradiction:
    """The two rows of an equation are joined again."""
    multipliers: dict[str, tuple[Scalar, Fact]] = {}
    for multiplier, row in farkas.multipliers:
        factor, fact = row.origin[0], row.origin[1]()
        multipliers[fact.name] = multipliers.get(fact.name, (0,))[0] + factor * multiplier, fact
    return Contradiction(tuple(each for each in multipliers.values() if each[0]), farkas.slack)
