"""The runner of every audit: put each probe to the backend, shrink what fails, and sum up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from symbolic_st import progress
from symbolic_st.errors import InputError, counted
from symbolic_st.formats.results import Reported
from symbolic_st.oracle.audits.isolation import Failure
from symbolic_st.oracle.audits.probe import Probe
from symbolic_st.oracle.judgement import VERDICTS, Audit, Finding, Judgement, OracleVerdict, worst_of
from symbolic_st.oracle.judging import excused, judge
from symbolic_st.oracle.options import CheckOptions
from symbolic_st.shrinking import shrink

Ask = Callable[[Probe], Reported | Failure]


@dataclass(frozen=True)
class ProbeOutcome:
    probe: Probe
    result: Judgement | Failure

    @property
    def verdict(self) -> OracleVerdict:
        if isinstance(self.result, Failure):
            return "inconclusive" if self.result.kind == "no verdict" else "wrong"
        return self.result.verdict

    @property
    def hung(self) -> bool:
        return isinstance(self.result, Failure) and self.result.kind == "hang"

    @property
    def counts(self) -> bool:
        """A probe that a backend of all zeros would pass says nothing in its favour."""
        if isinstance(self.result, Failure) or self.verdict == "wrong" or self.is_in_doubt:
            return True
        return self.verdict != "inconclusive" and not self.result.all_zero

    @property
    def is_in_doubt(self) -> bool:
        """Whether its errors keep the backend from passing. A game that we made nearly all offset is no reason."""
        if isinstance(self.result, Failure) or self.verdict != "inconclusive" or not self.result.failed:
            return False
        return self.result.has_unusual_errors or not self.probe.may_be_all_offset

    @property
    def symptom(self) -> tuple[str, str]:
        """Failures with the same symptom make one finding."""
        if isinstance(self.result, Failure):
            return self.result.kind, self.result.cause
        return self.result.verdict, ""


def try_probe(ask: Ask, probe: Probe, options: CheckOptions, explain: bool = False) -> ProbeOutcome:
    answer = ask(probe)
    if isinstance(answer, Failure):
        return ProbeOutcome(probe, answer)
    outcomes = []
    for reading in probe.readings():
        stated = reading.options(options)
        read = cache(partial(reading.read, answer, stated.output))
        try:
            read(reading.order, stated.conventions)
        except InputError as error:
            return ProbeOutcome(reading, Failure.unreadable(error))
        judgement = excused(judge([reading.game], read, stated, reading.order, explain), answer.excuse)
        if judgement:
            return ProbeOutcome(reading, judgement)
        error_size = max(
            (each.error for each in judgement.worst if each.error is not None and each.error.is_number), default=0
        )
        outcomes.append(((VERDICTS.index(judgement.verdict), error_size), ProbeOutcome(reading, judgement)))
    return min(outcomes, key=lambda pair: pair[0])[1]


def run_probes(
    ask: Ask,
    probes: Sequence[Probe],
    options: CheckOptions,
    header: list[str],
    allowed: Callable[[Probe], bool],
    seconds: float,
    left_out: Sequence[str] = (),
) -> Audit:
    """Run the probes, up to the first hang.

    `header` defines `backend` in a pasted test. Shrinking a failure keeps to `allowed` probes, and stops after
    `seconds`. `left_out` names what no probe was made for.
    """
    outcomes = []
    groups: dict[str, list[ProbeOutcome]] = {}
    not_compared = list(left_out)
    unanswered: dict[str, set[int]] = {}
    for probe in progress.track(probes, len(probes), "probes"):
        outcome = try_probe(ask, probe, options)
        outcomes.append(outcome)
        groups.setdefault(probe.group, []).append(outcome)
        if isinstance(outcome.result, Judgement):
            not_compared += outcome.result.not_compared
        elif outcome.result.kind == "no verdict":
            unanswered.setdefault(outcome.result.detail, set()).add(probe.game.n)
        if outcome.hung:
            break
    not_compared += [f"some games of {_players_text(sizes)}, as {reason}" for reason, sizes in unanswered.items()]
    failures = _distinct_failures(outcomes)
    findings = [
        _finding(_smallest(failure, ask, options, allowed, seconds), options, header)
        for failure in progress.track(failures, len(failures), "shrinking")
    ]
    verdict = worst_of(verdict for group in groups.values() for verdict in _verdicts_that_count(group))
    return Audit(
        verdict=verdict,
        index=options.index.name,
        precision=str(options.precision),
        outcomes=tuple((outcome.probe.fault, outcome.verdict) for outcome in outcomes),
        findings=tuple(findings),
        not_run=len(probes) - len(outcomes),
        not_compared=tuple(dict.fromkeys(not_compared)),
        notes=_obstacles(outcomes) if verdict == "inconclusive" else (),
    )


def _obstacles(outcomes: list[ProbeOutcome]) -> tuple[str, ...]:
    """The probe with the largest error speaks for all that are in doubt, so that its advice covers them."""
    unclear = [(each, each.result) for each in outcomes if isinstance(each.result, Judgement) and not each.result]
    if in_doubt := [(outcome.probe, result) for outcome, result in unclear if outcome.is_in_doubt]:
        probe, result = max(in_doubt, key=lambda pair: pair[1].tolerance_needed)
        return (f"On {probe.describe()}, n={probe.game.n}, k={probe.order}: {result.notes[0]}",)
    return tuple(dict.fromkeys(note for _, result in unclear for note in result.notes))


def _players_text(sizes: set[int]) -> str:
    *smaller, largest = sorted(sizes)
    if not smaller:
        return counted(largest, "player")
    return f"{', '.join(map(str, smaller))} and {largest} players"


def _verdicts_that_count(outcomes: list[ProbeOutcome]) -> list[OracleVerdict]:
    """Inconclusive probes are left out, unless they are all that there is for some number of players."""
    verdicts = [outcome.verdict for outcome in outcomes if outcome.counts]
    left_open = {outcome.probe.game.n for outcome in outcomes if outcome.verdict == "inconclusive"}
    if left_open:
        settled = {outcome.probe.game.n for outcome in outcomes if outcome.counts}
        verdicts.append("inconclusive" if left_open - settled else "rounding")
    return verdicts


def _distinct_failures(outcomes: list[ProbeOutcome]) -> list[ProbeOutcome]:
    """The first failure of each subject with each symptom, for each least set of traits that shows it."""
    kept: list[ProbeOutcome] = []
    for outcome in sorted((each for each in outcomes if each.verdict == "wrong"), key=lambda o: len(o.probe.traits)):
        alike = (
            each for each in kept if (each.probe.subject, each.symptom) == (outcome.probe.subject, outcome.symptom)
        )
        if not any(each.probe.traits <= outcome.probe.traits for each in alike):
            kept.append(outcome)
    return sorted(kept, key=outcomes.index)


def _smallest(
    failure: ProbeOutcome, ask: Ask, options: CheckOptions, allowed: Callable[[Probe], bool], seconds: float
) -> ProbeOutcome:
    if failure.hung:
        return failure  # Each further try would cost the whole timeout.

    def simpler(outcome: ProbeOutcome) -> Iterator[ProbeOutcome]:
        return (try_probe(ask, probe, options) for probe in outcome.probe.smaller() if allowed(probe))

    def fails_alike(outcome: ProbeOutcome) -> bool:
        return outcome.symptom == failure.symptom

    smallest = shrink(failure, simpler, fails_alike, seconds)
    explained = try_probe(ask, smallest.probe, options, explain=True)
    return explained if fails_alike(explained) else smallest  # A backend need not repeat itself.


def _finding(outcome: ProbeOutcome, options: CheckOptions, header: list[str]) -> Finding:
    probe, result = outcome.probe, outcome.result
    test = reproducer(probe, probe.options(options), header)
    case = probe.fault, probe.describe(), probe.game.n, probe.order
    if isinstance(result, Failure):
        return Finding("hang" if outcome.hung else "crash", *case, result.detail, None, test)
    return Finding("wrong values", *case, "", result, test)


class WrappedBackend(ABC):
    """A backend that we make from something of the user's, such as a program. No import can stand for it."""

    @abstractmethod
    def definition(self) -> list[str]:
        """Lines of Python that set `backend` to the same one. They may use `sst`."""


def reproducer(probe: Probe, options: CheckOptions, header: list[str]) -> str:
    """Python source. `header` defines `backend`."""
    body = [*probe.source(), f"sst.oracle.assert_matches(game, result, {_options(options, probe.order)})"]
    imports = ["import symbolic_st as sst"]
    if any("np." in line for line in body):
        imports.insert(0, "import numpy as np")
    return "\n".join([*imports, *header, "", "", "def test_backend():", *(f"    {line}" for line in body), ""])


def definition_of(backend: Callable[..., Any]) -> list[str]:
    """Lines that set `backend`. For a function that is an import, if it has a name by which it can be imported."""
    if isinstance(backend, WrappedBackend):
        return backend.definition()
    module, name = getattr(backend, "__module__", None), getattr(backend, "__qualname__", "")
    is_in_a_module = isinstance(module, str) and module != "__main__"
    if is_in_a_module and all(part.isidentifier() for part in [*str(module).split("."), name]):
        return [f"from {module} import {name} as backend"]
    return ["# `backend` is the function that was audited."]


def _options(options: CheckOptions, order: int) -> str:
    stated: dict[str, object] = {"order": order}
    if options.precision.name != "float64":
        stated["precision"] = options.precision.name
    if options.precision.tolerance is not None:
        stated["tolerance"] = float(options.precision.tolerance)
    if options.output is not None:
        stated["output"] = options.output
    if options.conventions:
        stated["conventions"] = sorted(options.conventions)
    index = options.index.call or repr(options.index.name)
    return ", ".join([f"index={index}", *(f"{name}={value!r}" for name, value in stated.items())])
