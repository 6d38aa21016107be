"""The findings as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator

from audits.faults import FAULTS, Fault, faults_of
from audits.subject import Subject, release
from symbolic_st.explain.render.plain_text import text
from symbolic_st.explain.results.oracle import finding_document
from symbolic_st.oracle.judgement import Audit, Finding

_INTRODUCTION = """\
# What the audit finds

This page reports what [`audit`](maintainers.md#audit-a-backend) and [`audit_explainer`](explainers.md) find in
released versions of shapiq, shap, nshap, XGBoost, LightGBM, CatBoost and Woodelf. The
[estimators that sample](findings-estimators.md) have a page of their own.
`python -m audits > docs/findings.md` writes this one, from a clone with the extra `backends`
installed.

To see whether a fault affects you, find your call in the table and follow its links. Each bug comes with a few lines of
code that need only the library itself, so you can confirm it without this package. Their output is shown below them.

A *probe* is one small game or model on which a call is compared with the exact values. The probes are the ones that
every audit runs, and none was written for a particular library. The column *Assessment* says how to take a failure:

- A **bug** is a wrong value or a crash where the library means to be exact.
- A **documented approximation** is inexact in a way that the library says it is.
- **Limited precision** means a right method that loses more digits than a direct sum would. It passes if a wider
  tolerance is stated.
- **Not supported** means that the library refuses the input, and says so.

A difference of [convention](maintainers.md#what-it-reads), such as a matrix that holds half of each pair's value in
each of two cells, is not counted as a fault.

[Ordinary models](explainers.md#ordinary-models) are classifiers, models with categories, pandas input and histogram
boosting. shapiq and shap's Exact explainer are given their rows as arrays only, and the Exact explainer is given only
LightGBM's models. The values of XGBoost and Woodelf, and shap's values for trees with a background, are judged at
float32 precision.
"""


def page(results: list[tuple[Subject, Audit]]) -> str:
    """It is not written if a verdict is not the listed one, or if no listed fault accounts for a finding."""
    found: dict[Fault, list[Finding]] = {}
    for subject, audit in results:
        for fault, finding in faults_of(subject, audit):
            found.setdefault(fault, []).extend([] if finding is None else [finding])
    numbers = {fault: number for number, fault in enumerate(filter(found.__contains__, FAULTS), 1)}
    lines = [
        _INTRODUCTION,
        "| Library | Call | Probes | Wrong | Inconclusive | Assessment | Faults |",
        "|---" * 7 + "|",
    ]
    lines += [_row(subject, audit, numbers) for subject, audit in results]
    for fault in numbers:
        lines += ["", f"## {_heading(fault, numbers[fault])}", "", *_section(fault, found[fault])]
    return "\n".join(lines) + "\n"


def _row(subject: Subject, audit: Audit, numbers: dict[Fault, int]) -> str:
    if bool(audit) != (subject.reading == "right"):
        raise SystemExit(f"{subject.library} {subject.title} is listed as {subject.reading}, but:\n{audit}")
    counts = Counter(verdict for _, verdict in audit.outcomes)
    faults = {fault for fault, _ in faults_of(subject, audit)}
    links = [f"[{number}](#{_anchor(_heading(fault, number))})" for fault, number in numbers.items() if fault in faults]
    cells = release(subject.library), subject.title, len(audit.outcomes), counts["wrong"], counts["inconclusive"]
    return f"| {' | '.join(map(str, (*cells, subject.reading, ', '.join(links))))} |"


def _heading(fault: Fault, number: int) -> str:
    return f"Fault {number}, {fault.library}: {fault.title}"


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _section(fault: Fault, findings: list[Finding]) -> Iterator[str]:
    yield f"**{fault.reading.capitalize()}**, in {release(fault.library)}."
    yield fault.text
    if fault.case:
        got, expected = fault.confirmed()
        yield from ("", "```python", fault.case.rstrip(), f"# got:      {got}", f"# expected: {expected}", "```")
    elif wrong := [finding for finding in findings if finding.judgement is not None]:
        yield from ("", "```text", *dict.fromkeys(map(_worst_value, wrong)), "```")


def _worst_value(finding: Finding) -> str:
    title, _verdict, worst, *_ = text(finding_document(finding)).splitlines()
    return f"{title}\n{worst}"
