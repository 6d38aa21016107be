"""The distinct faults of faults.toml: which findings each accounts for, and what its own case gives."""

import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from audits.subject import Subject
from symbolic_st.oracle.judgement import Audit, Finding


@dataclass(frozen=True)
class Fault:
    library: str
    title: str
    reading: str
    text: str
    calls: str
    probes: str = ""
    case: str = ""

    def accounts_for(self, subject: Subject, failure: str) -> bool:
        return subject.library == self.library and bool(
            re.search(self.calls, subject.title) and re.search(self.probes, failure)
        )

    def confirmed(self) -> tuple[str, str]:
        """What the case got, and what it expected. They have to differ."""
        names: dict[str, Any] = {}
        with redirect_stdout(sys.stderr):
            exec(self.case, names)  # noqa: S102
        got, expected = _shown(names["got"]), _shown(names["expected"])
        if got == expected:
            raise SystemExit(f"The case does not show the fault: {self.title}")
        return got, expected


def _shown(value: Any) -> str:
    """Numbers to four places, so that rounding alone confirms nothing. A tuple is a shape."""
    if isinstance(value, str | tuple):
        return str(value)
    if isinstance(value, list | np.ndarray):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{round(float(value), 4) + 0.0:g}"


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FAULTS = [Fault(**entry) for entry in _LISTED["fault"]]


def faults_of(subject: Subject, audit: Audit) -> Iterator[tuple[Fault, Finding | None]]:
    """An inconclusive audit has no finding, and needs a fault to account for it all the same."""
    for finding in [None] if audit.verdict == "inconclusive" else audit.findings:
        failure = "inconclusive" if finding is None else f"{finding.fault} {finding.kind} {finding.detail}"
        fault = next((fault for fault in FAULTS if fault.accounts_for(subject, failure)), None)
        if fault is None:
            raise SystemExit(f"No fault in faults.toml accounts for {failure}, in {subject.library} {subject.title}")
        yield fault, finding
