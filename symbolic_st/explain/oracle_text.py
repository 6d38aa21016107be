"""The oracle's reports, as plain text."""

from collections import Counter

from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import decimal_text, exact_text, printable
from symbolic_st.explain.notation import columns
from symbolic_st.games.roster import set_text
from symbolic_st.oracle.results import VERDICTS, Audit, Entry, Finding, Judgement


def number_text(value: Value | None, digits: int = 17) -> str:
    """Exactly if that is short, and otherwise as a decimal."""
    if value is None:
        return "no number"
    text = exact_text(value)
    return printable(text if len(text) <= 12 else decimal_text(value, digits) or text)


def judgement_text(judgement: Judgement) -> str:
    j = judgement
    failed = f", {j.failed:,} past the allowance" * bool(j.failed)
    compared = f"{counted(j.compared, 'value')} compared{failed}"
    lines = [f"{j.verdict.upper()}  {j.index} of order {j.order}, {j.precision}: {compared}"]
    shown = [entry for entry in j.worst if not entry.passes] or [entry for entry in j.worst[:1] if entry.error]
    details = [*j.problems, *(_entry(entry, j.index, any(e.row for e in j.worst)) for entry in shown)]
    details += [diagnosis.text for diagnosis in j.diagnoses]
    details += [f"Not compared: {text}." for text in j.not_compared] + list(j.notes)
    return "\n".join([printable(lines[0]), *(f"    {printable(detail)}" for detail in details)])


def _entry(entry: Entry, index: str, with_row: bool) -> str:
    place = f"row {entry.row}, " * with_row + f"{index}({set_text(entry.coalition)})"
    place += f" ({entry.remark})" * bool(entry.remark)
    said = f"{place} = {number_text(entry.got)}, exact {number_text(entry.exact)}"
    if entry.error is None:
        return said
    return f"{said} (off by {number_text(entry.error, 2)}, allowed {number_text(entry.allowance, 2)})"


def audit_text(audit: Audit) -> str:
    counts = Counter(verdict for _, verdict in audit.outcomes)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    lines = [
        printable(f"{audit.verdict.upper()}  {audit.index}, {audit.precision}: {len(audit.outcomes)} probes, {tally}")
    ]
    if failing := Counter(fault for fault, verdict in audit.outcomes if verdict == "wrong"):
        lines.append("Failing probes: " + ", ".join(f"{fault} ({count})" for fault, count in failing.items()))
    lines += [f"{audit.not_run} probes were not run after the hang."] * bool(audit.not_run)
    lines += [f"Not compared: {text}." for text in audit.not_compared]
    for finding in audit.findings:
        lines += ["", finding_text(finding), "", *(f"    {line}".rstrip() for line in finding.test.splitlines())]
    if audit.weights:
        rows = [
            [str(w.s), str(w.r), number_text(w.got), number_text(w.exact), "wrong" * (not w.passes)]
            for w in audit.weights
        ]
        lines += ["", "The weight of a dividend of r players in the value of s of them:"]
        lines += columns([["s", "r", "backend", "exact", ""], *rows])
    return "\n".join(lines)


def finding_text(finding: Finding) -> str:
    title = printable(f"{finding.kind.capitalize()} on {finding.case}, n={finding.n}, k={finding.order}:")
    if finding.judgement is None:
        return f"{title} {printable(finding.detail)}"
    return f"{title}\n{judgement_text(finding.judgement)}"
