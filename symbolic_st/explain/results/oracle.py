"""The oracle's judgements and audits."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from symbolic_st import limits
from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import scalar
from symbolic_st.exact.text import decimal_text, exact_text
from symbolic_st.explain.document import Block, Code, Document, Gap, Indented, Strong, Table, say
from symbolic_st.games.coalitions import set_text
from symbolic_st.oracle.judgement import VERDICTS, Audit, Entry, Finding, Judgement, ModelJudgement

_DIGITS = 17  # Enough to tell any two doubles apart.


def judgement_document(judgement: Judgement) -> Document:
    return Document("Judgement", (), tuple(_judgement(judgement)))


def finding_document(finding: Finding) -> Document:
    return Document("Finding", (), tuple(_finding(finding)))


def audit_document(audit: Audit) -> Document:
    return Document("Audit", (), tuple(_audit(audit)))


def _judgement(judgement: Judgement) -> Iterator[Block]:
    compared = f"{counted(judgement.compared, 'value')} compared"
    if judgement.untested:
        compared += f", {judgement.untested:,} too small to test"
    if judgement.failed:
        compared += f", {judgement.failed:,} past the allowance"
    subject = f"{judgement.index} of order {judgement.order}, {judgement.precision}"
    if isinstance(judgement, ModelJudgement):
        subject += f", {_coverage_text(judgement)}"
    yield say(Strong(judgement.verdict.upper()), f"  {subject}: {compared}")
    failing = [entry for entry in judgement.worst if not entry.passes]
    shown = failing or [entry for entry in judgement.worst[:1] if entry.error]
    has_rows = isinstance(judgement, ModelJudgement) or any(entry.row for entry in judgement.worst)
    details = [
        *(_failing_rows(judgement) if isinstance(judgement, ModelJudgement) else ()),
        *judgement.problems,
        *(_entry_text(entry, judgement.index, has_rows) for entry in shown),
        *(diagnosis.text for diagnosis in judgement.diagnoses),
        *map(not_compared_text, judgement.not_compared),
        *judgement.notes,
    ]
    yield Indented(tuple(map(say, details)))


def _coverage_text(judgement: ModelJudgement) -> str:
    rows, outputs = counted(judgement.rows, "row"), judgement.outputs
    if len(outputs) == 1:
        return f"{rows}, class {outputs[0]} only"
    return f"{rows}, {len(outputs)} classes" if outputs else rows


def _failing_rows(judgement: ModelJudgement) -> Iterator[str]:
    for verdict, rows in (("Wrong", judgement.failed_rows), ("Inconclusive", judgement.inconclusive_rows)):
        if rows:
            listed = ", ".join(map(str, rows[: limits.Shown.FAILED_ROWS]))
            end = ", …" if len(rows) > limits.Shown.FAILED_ROWS else "."
            yield f"{verdict} in {len(rows):,} of {counted(judgement.rows, 'row')}: {listed}{end}"


def _entry_text(entry: Entry, index: str, has_rows: bool) -> str:
    text = f"{index}({set_text(entry.coalition)})"
    if entry.output is not None:
        text = f"class {entry.output}, {text}"
    if has_rows:
        text = f"row {entry.row}, {text}"
    if entry.remark:
        text += f" ({entry.remark})"
    text += f" = {_got_text(entry)}, exact {_exact_side(entry.exact)}"
    if entry.error is not None:
        text += f" (off by {_number_text(entry.error, 2)}, allowed {_number_text(entry.allowance, 2)})"
    return text


def _got_text(entry: Entry) -> str:
    """A float that happens to be a short fraction is still shown as a decimal, if the exact value beside it is."""
    text = _number_text(entry.got)
    if entry.got is not None and "/" in text and _number_text(entry.exact) != exact_text(entry.exact):
        return decimal_text(entry.got, _DIGITS) or text
    return text


def _audit(audit: Audit) -> Iterator[Block]:
    counts = Counter(verdict for _, verdict in audit.outcomes)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    yield say(
        Strong(audit.verdict.upper()), f"  {audit.index}, {audit.precision}: {len(audit.outcomes)} probes, {tally}"
    )
    if failing := Counter(fault for fault, verdict in audit.outcomes if verdict == "wrong"):
        yield say("Failing probes: " + ", ".join(f"{fault} ({count})" for fault, count in failing.items()))
    if audit.not_run:
        yield say(f"{audit.not_run} probes were not run after the hang.")
    yield from map(say, audit.notes)
    yield from (say(not_compared_text(part)) for part in audit.not_compared)
    for finding in audit.findings:
        yield from (Gap(), *_finding(finding), Gap(), Code(tuple(finding.test.splitlines())))
    if audit.weights:
        rows = tuple(
            (str(row.s), str(row.r), _number_text(row.got), _exact_side(row.exact), "" if row.passes else "wrong")
            for row in audit.weights
        )
        yield Gap()
        yield say("The backend's weights: the value that it gives to s of the r players of a unanimity game.")
        yield Table(("s", "r", "backend", "exact", ""), rows)


def _finding(finding: Finding) -> Iterator[Block]:
    title = Strong(f"{finding.kind.capitalize()} on {finding.case}, n={finding.n}, k={finding.order}:")
    if finding.judgement is None:
        yield say(title, f" {finding.detail}")
    else:
        yield say(title)
        yield from _judgement(finding.judgement)


def not_compared_text(part: str) -> str:
    return f"Not compared: {part}."


def _exact_side(value: Value) -> str:
    """An exact value is marked with ≈ where its text is rounded."""
    text = _number_text(value)
    is_rounded = text != exact_text(value) and not (value.is_Rational and Fraction(text) == scalar(value))
    return f"≈ {text}" if is_rounded else text


def _number_text(value: Value | None, digits: int = _DIGITS) -> str:
    """Exactly if that is short, and otherwise as a decimal."""
    if value is None:
        return "no number"
    text = exact_text(value)
    return text if len(text) <= 12 else decimal_text(value, digits) or text
