"""The findings as Markdown."""

from importlib.metadata import PackageNotFoundError, version

from audits.subject import Subject
from symbolic_st.explain.render.text import text
from symbolic_st.explain.results.oracle import finding_document
from symbolic_st.oracle.judgement import Audit

_INTRODUCTION = """\
# What the audit finds

`python -m audits > docs/findings.md` writes this page, from a clone with the extra `backends` installed. The probes
are the general ones, and know nothing of these libraries. Each reproducer runs from the clone, and imports the few
lines that call the library from `audits/`.

A **bug** is a wrong value or a crash where the library means to be exact. A **documented approximation** is what the
library says that it does. **Limited precision** is a right method that loses more digits than a direct sum would; it
passes with a stated tolerance. [Conventions](maintainers.md), such as halved matrices, are not findings.
"""


def page(results: list[tuple[Subject, Audit]]) -> str:
    lines = [_INTRODUCTION, "| Library | Call | Probes | Failing | Reading |", "|---|---|---|---|---|"]
    for subject, audit in results:
        if bool(audit) != (subject.reading == "right"):
            raise SystemExit(f"{subject.library} {subject.title} is listed as {subject.reading}, but:\n{audit}")
        failing = sum(verdict == "wrong" for _, verdict in audit.outcomes)
        lines.append(
            f"| {_release(subject.library)} | {subject.title} | {len(audit.outcomes)} | {failing} | {subject.reading} |"
        )
    for subject, audit in results:
        if audit.findings:
            lines += [
                "",
                f"## {subject.library}: {subject.title}",
                "",
                f"**{subject.reading.capitalize()}.** {subject.remark}",
            ]
        for finding in audit.findings:
            said = text(finding_document(finding)).splitlines()
            kept = said[:3] + [
                line
                for line in said[3:]
                if "(off by" not in line and finding.judgement and line.strip() not in finding.judgement.notes
            ]
            lines += ["", "```text", *kept, "```", "", "```python", finding.test.rstrip(), "```"]
    return "\n".join(lines) + "\n"


def _release(library: str) -> str:
    try:
        return f"{library} {version(library)}"
    except PackageNotFoundError:
        return f"{library} {version(f'{library}-cpu')}"
