"""The findings as Markdown."""

import re
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version

from audits.faults import FAULTS, Fault, fault_of
from audits.subject import Subject
from symbolic_st.explain.render.text import text
from symbolic_st.explain.results.oracle import finding_document
from symbolic_st.oracle.results import Audit, Finding

_INTRODUCTION = """\
# What the audit finds

The table lists each call that was audited, and links to its faults. The probes are the general ones, and know nothing
of these libraries. Each bug has a small case that needs only the library itself, and its output is shown.
`python -m audits > docs/findings.md` writes this page, from a clone with the extra `backends` installed.

A **bug** is a wrong value or a crash where the library means to be exact. A **documented approximation** is what the
library says that it does. **Limited precision** is a right method that loses more digits than a direct sum would; it
passes with a stated tolerance. [Conventions](maintainers.md), such as halved matrices, are not findings.
The [samplers](findings-estimators.md) have a page of their own.

[Ordinary models](explainers.md) are classifiers, categories, pandas input and histogram boosting. shapiq and shap's
Exact explainer get them as arrays only, and the latter only those of LightGBM. XGBoost's values, and shap's for trees
with a background, are held to float32.
"""


def page(results: list[tuple[Subject, Audit]]) -> str:
    """It is not written if a verdict is not the listed one, or if no listed fault accounts for a finding."""
    found: dict[Fault, list[Finding]] = {}
    for subject, audit in results:
        for finding in audit.findings:
            found.setdefault(fault_of(subject, finding), []).append(finding)
    numbers = {fault: number for number, fault in enumerate(filter(found.__contains__, FAULTS), 1)}
    lines = [_INTRODUCTION, "| Library | Call | Probes | Failing | Reading | Faults |", "|---|---|---|---|---|---|"]
    lines += [_row(subject, audit, numbers) for subject, audit in results]
    for fault in numbers:
        lines += ["", f"## {_heading(fault, numbers[fault])}", "", *_section(fault, found[fault])]
    return "\n".join(lines) + "\n"


def _row(subject: Subject, audit: Audit, numbers: dict[Fault, int]) -> str:
    if bool(audit) != (subject.reading == "right"):
        raise SystemExit(f"{subject.library} {subject.title} is listed as {subject.reading}, but:\n{audit}")
    failing = sum(verdict == "wrong" for _, verdict in audit.outcomes)
    faults = {fault_of(subject, finding) for finding in audit.findings}
    links = [f"[{number}](#{_anchor(_heading(fault, number))})" for fault, number in numbers.items() if fault in faults]
    cells = _release(subject.library), subject.title, len(audit.outcomes), failing, subject.reading, ", ".join(links)
    return f"| {' | '.join(map(str, cells))} |"


def _heading(fault: Fault, number: int) -> str:
    return f"Fault {number}, {fault.library}: {fault.title}"


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _section(fault: Fault, findings: list[Finding]) -> Iterator[str]:
    yield f"**{fault.reading.capitalize()}**, in {_release(fault.library)}."
    yield fault.text
    if fault.case:
        got, expected = fault.confirmed()
        yield from ("", "```python", fault.case.rstrip(), f"# got:      {got}", f"# expected: {expected}", "```")
    elif wrong := [finding for finding in findings if finding.judgement is not None]:
        yield from ("", "```text", *dict.fromkeys(map(_worst_value, wrong)), "```")


def _worst_value(finding: Finding) -> str:
    title, _verdict, worst, *_ = text(finding_document(finding)).splitlines()
    return f"{title}\n{worst}"


def _release(library: str) -> str:
    try:
        return f"{library} {version(library)}"
    except PackageNotFoundError:
        return f"{library} {version(f'{library}-cpu')}"
