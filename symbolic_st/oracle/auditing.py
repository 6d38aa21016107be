"""Running probes on a backend, and shrinking what fails."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from symbolic_st import progress
from symbolic_st.errors import InputError, brief
from symbolic_st.formats.results import Reported
from symbolic_st.oracle.judgement import Audit, Finding, Judgement, Verdict, worst_of
from symbolic_st.oracle.judging import Terms, judge
from symbolic_st.oracle.probe import Probe
from symbolic_st.oracle.reading import readings
from symbolic_st.oracle.worker import CAN_ISOLATE, Failure, Worker

_MOST_SHRINKING_CALLS = 400

Ask = Callable[[Probe], Reported | Failure]


@dataclass(frozen=True)
class Outcome:
    probe: Probe
    result: Judgement | Failure

    @property
    def verdict(self) -> Verdict:
        return "wrong" if isinstance(self.result, Failure) else self.result.verdict

    @property
    def counts(self) -> bool:
        """A probe that a backend of all zeros would pass says nothing in its favour."""
        if isinstance(self.result, Failure) or self.verdict == "wrong":
            return True
        return self.verdict != "inconclusive" and not self.result.all_zero

    @property
    def kind(self) -> str:
        """Failures of one kind make one finding. An error is of the same kind as others of its type."""
        if isinstance(self.result, Failure):
            return f"{self.result.kind}: {self.result.detail.partition(':')[0]}"
        return self.result.verdict


def start_worker(backend: Callable[..., Any], timeout: float, isolate: bool | None) -> closing[Worker]:
    if not callable(backend):
        raise InputError(f"{brief(backend)} is not a function.")
    if not isinstance(timeout, int | float) or not 0 < timeout <= 10**6:
        raise InputError(f"timeout={brief(timeout)} must be a number of seconds above 0.")
    if isolate and not CAN_ISOLATE:
        raise InputError("isolate=True needs a system that can fork.")
    return closing(Worker(backend, timeout, CAN_ISOLATE if isolate is None else isolate))


def try_probe(ask: Ask, probe: Probe, terms: Terms, explain: bool = False) -> Outcome:
    answer = ask(probe)
    if isinstance(answer, Failure):
        return Outcome(probe, answer)
    game = probe.game
    try:
        rows = readings(answer, [game.roster], probe.order, terms.conventions, terms.output)
    except InputError as error:
        return Outcome(probe, Failure("crash", f"its result cannot be read: {error}"))
    return Outcome(probe, judge([game], rows, terms, probe.order, explain))


def run_probes(
    ask: Ask, probes: Sequence[Probe], terms: Terms, header: list[str], allowed: Callable[[Probe], bool], seconds: float
) -> Audit:
    """`header` defines `backend` in a pasted test. Shrinking keeps to `allowed` probes, and stops after `seconds`."""
    outcomes = []
    for probe in progress.track(probes, len(probes), "probes"):
        outcomes.append(try_probe(ask, probe, terms))
        if outcomes[-1].kind.startswith("hang"):
            break
    first: dict[tuple[str, str], Outcome] = {}
    for outcome in outcomes:
        if outcome.verdict == "wrong":
            first.setdefault((outcome.kind, outcome.probe.family), outcome)
    first = {
        (kind, family): outcome for (kind, family), outcome in first.items() if not family or (kind, "") not in first
    }
    judgements = [outcome.result for outcome in outcomes if isinstance(outcome.result, Judgement)]
    return Audit(
        _verdict(outcomes),
        terms.index.name,
        str(terms.precision),
        tuple((outcome.probe.fault, outcome.verdict) for outcome in outcomes),
        tuple(_finding(_shrunk(ask, outcome, terms, allowed, seconds), terms, header) for outcome in first.values()),
        len(probes) - len(outcomes),
        tuple(dict.fromkeys(text for judgement in judgements for text in judgement.not_compared)),
    )


def _verdict(outcomes: list[Outcome]) -> Verdict:
    """Inconclusive probes are left out, unless they are all that there is for some number of players."""
    verdicts = [outcome.verdict for outcome in outcomes if outcome.counts]
    left_open = {outcome.probe.game.n for outcome in outcomes if outcome.verdict == "inconclusive"}
    if left_open:
        settled = {outcome.probe.game.n for outcome in outcomes if outcome.counts}
        verdicts.append("inconclusive" if left_open - settled else "rounding")
    return worst_of(verdicts)


def _shrunk(ask: Ask, outcome: Outcome, terms: Terms, allowed: Callable[[Probe], bool], seconds: float) -> Outcome:
    if outcome.kind.startswith("hang"):
        return outcome  # Each further try would cost the whole timeout.
    deadline, calls, candidates = time.monotonic() + seconds, 0, filter(allowed, outcome.probe.smaller())
    while (probe := next(candidates, None)) and calls < _MOST_SHRINKING_CALLS and time.monotonic() < deadline:
        calls += 1
        if (smaller := try_probe(ask, probe, terms)).kind == outcome.kind:
            outcome, candidates = smaller, filter(allowed, probe.smaller())
    explained = try_probe(ask, outcome.probe, terms, explain=True)
    return explained if explained.kind == outcome.kind else outcome  # A backend need not repeat itself.


def _finding(outcome: Outcome, terms: Terms, header: list[str]) -> Finding:
    probe, result, precision = outcome.probe, outcome.result, terms.precision
    options = f"index={terms.index.name!r}, order={probe.order}"
    options += f", precision={precision.name!r}" * (precision.name != "float64")
    options += "" if precision.tolerance is None else f", tolerance={float(precision.tolerance)!r}"
    options += f", conventions={sorted(terms.conventions)}" * bool(terms.conventions)
    body = [*probe.source(), f"sst.oracle.assert_matches(game, result, {options})"]
    imports = ["import numpy as np"] * any("np." in line for line in body) + ["import symbolic_st as sst"]
    test = "\n".join([*imports, *header, "", "", "def test_backend():", *(f"    {line}" for line in body), ""])
    case = probe.fault, probe.describe(), probe.game.n, probe.order
    if isinstance(result, Failure):
        return Finding(result.kind, *case, result.detail, None, test)
    return Finding("wrong values", *case, "", result, test)


def import_lines(backend: Callable[..., Any]) -> list[str]:
    module, name = getattr(backend, "__module__", None), getattr(backend, "__qualname__", "")
    if (
        isinstance(module, str)
        and module != "__main__"
        and all(part.isidentifier() for part in [*module.split("."), name])
    ):
        return [f"from {module} import {name} as backend"]
    return ["# `backend` is the function that was audited."]
