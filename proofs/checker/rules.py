"""The rules of inference. Each reduces a step, given its premises, to equalities and inclusions of ranges."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from proofs.checker.algebra import at_end, derivative
from proofs.checker.errors import Rejected, require
from proofs.checker.polynomials import PARAMETERS, affine, mentions
from proofs.checker.ranges import Range
from proofs.checker.statements import Count, Equation, Expansion, Identity, Integral, Sum
from proofs.checker.steps import ByParts, ByRecurrence, Chain, EqualWeights, Induction, Instance, Step, Telescoping
from proofs.checker.terms import Term, number

T = TypeVar("T")


@dataclass(frozen=True)
class Equal:
    """The terms on the left have the same sum as those on the right, throughout the range."""

    role: str
    on: Range
    left: tuple[Term, ...]
    right: tuple[Term, ...]


@dataclass(frozen=True)
class Implies:
    """Every point of `on` lies in `conclusion`."""

    role: str
    on: Range
    conclusion: Range


Obligation: TypeAlias = Equal | Implies


def obligations(step: Step) -> Iterator[Obligation]:
    match step:
        case ByParts():
            yield from _by_parts(step)
        case ByRecurrence():
            yield from _by_recurrence(step)
        case Telescoping():
            yield from _telescoping(step)
        case Instance():
            yield from _instance(step)
        case EqualWeights():
            yield from _equal_weights(step)
        case Chain():
            _chain(step)
        case _:
            raise Rejected(f"no rule checks a step of type {type(step).__name__}")


def _by_parts(step: ByParts) -> Iterator[Obligation]:
    claim, induction = step.claim, step.induction
    integrand, closed = _expect(claim.left, Integral).integrand, _constant(claim.right)
    zero = {induction.variable: 0}
    first, later = claim.on.at(zero), claim.on.where(1, induction.variable)
    yield from _well_founded(claim.on, induction)

    yield Equal("base case, antiderivative", first, derivative(step.base_antiderivative), (integrand.at(zero),))
    yield Equal("base case, boundary terms", first, _boundary(step.base_antiderivative, first), (closed.at(zero),))

    minus = number(-1) * induction.multiplier
    integrands = (integrand, minus * integrand.at(induction.previous))
    values = (closed, minus * closed.at(induction.previous))
    yield Equal("step, antiderivative", later, derivative(step.step_antiderivative), integrands)
    yield Equal("step, boundary terms", later, _boundary(step.step_antiderivative, later), values)


def _by_recurrence(step: ByRecurrence) -> Iterator[Obligation]:
    claim, induction = step.claim, step.induction
    count, closed = _expect(claim.left, Count), _constant(claim.right)
    start, recurrence = _expect(step.start.claim, Identity), _expect(step.recurrence.claim, Identity)
    zero = {induction.variable: 0}
    first, later = claim.on.at(zero), claim.on.where(1, induction.variable)
    yield from _well_founded(claim.on, induction)

    require(start.left == count.at(zero), "the first value is that of another count")
    yield Implies("the first value applies", first, start.on)
    yield Equal("base case", first, (_constant(start.right),), (closed.at(zero),))

    earlier = count.at(induction.previous).times(induction.multiplier)
    require((recurrence.left, recurrence.right) == (count, earlier), "the recurrence is not the one the step uses")
    yield Implies("the recurrence applies", later, recurrence.on)
    yield Equal("step", later, (induction.multiplier * closed.at(induction.previous),), (closed,))


def _well_founded(on: Range, induction: Induction) -> Iterator[Obligation]:
    variable = induction.variable
    require(induction.previous.get(variable) == variable - 1, f"the step must lower {variable} by 1")
    _constant(induction.multiplier)
    yield Implies("the induction starts at 0", on, Range((0, variable)))
    yield Implies("the step stays in the range", on.where(1, variable), on.at(induction.previous))


def _telescoping(step: Telescoping) -> Iterator[Obligation]:
    on, total, closed = step.claim.on, _expect(step.claim.left, Sum), _constant(step.claim.right)
    index, first, last, partial = total.index, affine(total.first), affine(total.last), step.partial_sum
    require(index in PARAMETERS, "the index of a sum must be a parameter")
    free = on.mentions(index) or mentions(first, index) or mentions(last, index) or closed.at({index: 0}) != closed
    require(not free, f"the index {index} occurs outside its sum")
    yield Implies("the sum has a first term", on, Range((first, last)))
    yield Equal("first term", on, (partial.at({index: first}),), (total.summand.at({index: first}),))
    later = on.where(first + 1, index, last)
    yield Equal("step", later, (partial,), (partial.at({index: index - 1}), total.summand))
    yield Equal("upper limit", on, (partial.at({index: last}),), (closed,))


def _instance(step: Instance) -> Iterator[Obligation]:
    claim, lemma, factor = step.claim, _expect(step.lemma.claim, Identity), _constant(step.factor)
    yield Implies("the lemma applies", claim.on, lemma.on.at(step.change))
    if isinstance(lemma.left, Integral):
        integrand = factor * lemma.left.integrand.at(step.change)
        yield Equal("integrand", claim.on, (_expect(claim.left, Integral).integrand,), (integrand,))
    else:
        count = _expect(lemma.left, Count).at(step.change).times(factor)
        require(claim.left == count, "the lemma is about another count")
    yield Equal("value", claim.on, (factor * _constant(lemma.right).at(step.change),), (_constant(claim.right),))


def _equal_weights(step: EqualWeights) -> Iterator[Obligation]:
    basis, weights = step.basis, _expect(step.weights.claim, Identity)
    follows = Equation(basis.scope, Expansion(basis, weights.left), Expansion(basis, weights.right))
    require(step.claim == follows, "the claim does not compare these weights in this basis")
    yield Implies("every size in the sum is covered", basis.sizes, weights.on)


def _chain(step: Chain) -> None:
    require(bool(step.links), "a chain needs a link")
    reached = _expect(step.claim, Equation).left
    for position, link in enumerate((_expect(link.claim, Equation) for link in step.links), 1):
        require(link.scope == step.claim.scope, f"link {position} is about other coalitions")
        require(reached in (link.left, link.right), f"link {position} does not continue the chain")
        reached = link.right if reached == link.left else link.left
    require(reached == step.claim.right, "the chain does not end at the right side of the claim")


def _boundary(antiderivative: Term, on: Range) -> tuple[Term, ...]:
    return (*at_end(antiderivative, 1, on), *(number(-1) * term for term in at_end(antiderivative, 0, on)))


def _constant(value: object) -> Term:
    term = _expect(value, Term)
    require(term == term.coefficient(), "a closed form or a multiplier must not depend on u")
    return term


def _expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Rejected(f"the rule needs {kind.__name__}, not {type(value).__name__}")
    return value
