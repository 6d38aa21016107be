"""The kinds of step. Each is plain data: a claim, and the certificate or the premises offered for it."""

from dataclasses import dataclass
from typing import TypeAlias

from proofs.checker.polynomials import Poly, Substitution
from proofs.checker.statements import Basis, Equation, Identity, Statement
from proofs.checker.terms import Term


@dataclass(frozen=True)
class Prose:
    """Argued in words, and compared with brute force for small n."""

    claim: Statement
    argument: str
    premises: tuple["Step", ...] = ()


@dataclass(frozen=True)
class Induction:
    """Induction on `variable` from 0. The step uses `multiplier` times the claim at the point `previous`."""

    variable: Poly
    previous: Substitution
    multiplier: Term


@dataclass(frozen=True)
class ByParts:
    """An integral, by induction, with one antiderivative for the base case and one for the step."""

    claim: Identity
    induction: Induction
    base_antiderivative: Term
    step_antiderivative: Term


@dataclass(frozen=True)
class ByRecurrence:
    """A count, by induction, from its first value and its recurrence."""

    claim: Identity
    induction: Induction
    start: "Step"
    recurrence: "Step"


@dataclass(frozen=True)
class Telescoping:
    """A sum, by induction on its upper limit. `partial_sum` is the sum up to and including the index."""

    claim: Identity
    partial_sum: Term


@dataclass(frozen=True)
class Instance:
    """A lemma at other arguments, with both sides multiplied by `factor`."""

    claim: Identity
    lemma: "Step"
    change: Substitution
    factor: Term


@dataclass(frozen=True)
class EqualWeights:
    """Two expansions in one basis agree, because their weights do."""

    claim: Equation
    basis: Basis
    weights: "Step"


@dataclass(frozen=True)
class Chain:
    """Equations joined end to end, each read in either direction."""

    claim: Equation
    links: tuple["Step", ...]


Step: TypeAlias = Prose | ByParts | ByRecurrence | Telescoping | Instance | EqualWeights | Chain


def premises(step: Step) -> tuple[Step, ...]:
    match step:
        case Prose():
            return step.premises
        case ByRecurrence():
            return step.start, step.recurrence
        case Instance():
            return (step.lemma,)
        case EqualWeights():
            return (step.weights,)
        case Chain():
            return step.links
        case _:
            return ()
