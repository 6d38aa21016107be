"""Why a user's claim holds: its opposite is split into cases, and each contradicts the premises. This is plain data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.tracing.formulas import Formula

CLAIM = "claim"
"""The name of a statement's opposite, which a proof assumes."""


class Fact(NamedTuple):
    """Something that is known in a case."""

    name: str
    """By which a certificate cites it. The parts of a fact `a` are `a.1`, `a.2` and so on."""
    source: str
    """What a reader is told: the name of a class, a premise, `case`, or `CLAIM`."""
    formula: Formula


@dataclass(frozen=True)
class Contradiction:
    """The surpluses of some relations, times their Farkas multipliers, add up to minus the slack.

    Weighted squares may be added too, and the surpluses of equations times any linear factors.
    """

    multipliers: tuple[tuple[Scalar, Fact], ...]
    slack: Scalar
    squares: tuple[tuple[Scalar, LinearForm], ...] = ()
    products: tuple[tuple[LinearForm, Fact], ...] = ()


@dataclass(frozen=True)
class Split:
    """One step for each way in which a fact can hold."""

    fact: Fact
    cases: tuple[tuple[Formula, Step], ...]


Step = Contradiction | Split


def contradictions(step: Step, path: tuple[Formula, ...] = ()) -> Iterator[tuple[tuple[Formula, ...], Contradiction]]:
    """The leaves of the tree, each after the cases that lead to it."""
    if isinstance(step, Contradiction):
        yield path, step
    else:
        for case, inner in step.cases:
            yield from contradictions(inner, (*path, case))


def cited(step: Step) -> Iterator[Fact]:
    if isinstance(step, Contradiction):
        yield from (fact for _, fact in (*step.multipliers, *step.products))
    else:
        yield step.fact
        for _, inner in step.cases:
            yield from cited(inner)


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]
    """One for each part of the statement."""
    certificate: Mapping[str, Any] | None
    """What `recheck.py` has accepted. None if no certificate can express the proof."""
