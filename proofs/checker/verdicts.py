"""Check steps together with all that they rest on, and say what each is worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from proofs.checker.algebra import require_equal
from proofs.checker.brute_force import LIMIT, compare_small_cases
from proofs.checker.errors import Rejected, require
from proofs.checker.rules import Equal, Obligation, obligations
from proofs.checker.statements import Identity
from proofs.checker.steps import Prose, Step, premises


class Status(Enum):
    PROVED = "proved"
    ARGUED = "argued, algebra machine-checked"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Verdict:
    """`discharged` and `cases` record what was checked for this step itself; `failure` is why it was rejected."""

    step: Step
    premises: tuple["Verdict", ...]
    discharged: tuple[Obligation, ...] = ()
    cases: int = 0
    failure: str | None = None

    @property
    def status(self) -> Status:
        inherited = {premise.status for premise in self.premises}
        if self.failure is not None or Status.REJECTED in inherited:
            return Status.REJECTED
        return Status.ARGUED if isinstance(self.step, Prose) or Status.ARGUED in inherited else Status.PROVED


def check(steps: Iterable[Step], limit: int = LIMIT) -> list[Verdict]:
    """One verdict per step. A premise that several steps share is checked once."""
    known: dict[int, Verdict] = {}

    def visit(step: Step) -> Verdict:
        if id(step) not in known:
            known[id(step)] = _judge(step, tuple(map(visit, premises(step))), limit)
        return known[id(step)]

    return [visit(step) for step in steps]


def _judge(step: Step, given: tuple[Verdict, ...], limit: int) -> Verdict:
    try:
        if isinstance(step, Prose):
            return Verdict(step, given, cases=compare_small_cases(step.claim, limit))
        discharged = tuple(map(_discharge, obligations(step)))
        if isinstance(step.claim, Identity):
            require(any(True for _ in step.claim.on.points(LIMIT)), "the range is not shown to have a point")
        return Verdict(step, given, discharged)
    except Rejected as error:
        return Verdict(step, given, failure=str(error))


def _discharge(obligation: Obligation) -> Obligation:
    try:
        if isinstance(obligation, Equal):
            require_equal(obligation.left, obligation.right, obligation.on)
        else:
            for gap in obligation.conclusion.gaps:
                if not obligation.on.shows_non_negative(gap):
                    raise Rejected(f"{gap} >= 0 is not shown")
    except Rejected as error:
        raise Rejected(f"{obligation.role}: {error}") from error
    return obligation
