"""The order in which steps are shown, and their labels."""

from collections.abc import Iterable

from proofs.checker.steps import Prose
from proofs.checker.verdicts import Verdict


def in_order(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Each step once, after all that it rests on."""
    seen: dict[int, Verdict] = {}
    for verdict in verdicts:
        for earlier in (*in_order(verdict.premises), verdict):
            seen.setdefault(id(earlier), earlier)
    return list(seen.values())


def label(verdict: Verdict) -> str:
    if verdict.failure is not None:
        return "rejected"
    return "argued in prose" if isinstance(verdict.step, Prose) else "machine-checked"


def tally(verdict: Verdict) -> str:
    """How many steps of each kind a result rests on, itself included."""
    labels = [label(step) for step in in_order([verdict])]
    return ", ".join(f"{labels.count(kind)} {kind}" for kind in sorted(set(labels)))
