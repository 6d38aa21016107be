"""The oracle's judgements, and its audits of backends and of estimators."""

from collections import Counter
from collections.abc import Iterator

from symbolic_st.errors import counted
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import exact_text
from symbolic_st.explain.document import GAP, Block, Code, Document, Figure, Indented, Strong, Table, say
from symbolic_st.explain.rounding import rounded, shortened
from symbolic_st.games.coalitions import set_text
from symbolic_st.oracle.judgement import VERDICTS, Audit, Entry, EstimatorAudit, Finding, Judgement, ModelJudgement

_DIGITS = 17  # Enough to tell any two doubles apart.
_FAILED_ROWS = 10  # Whose numbers a judgement of a model lists.
_NOT_SHRINKING = (
    "Sampling error would have fallen to a quarter as the budget grew sixteenfold, and this error has not even halved. "
    "That was tested {level}."
)
_SHRINKING = (
    "On these games the error shrinks as the budget grows, or is gone. At the largest budget, a bias above {bound:.2g} "
    "of the range of a game's values is ruled out {level}, unless some rare runs are further off than zeros and than "
    "any that was seen."
)


def judgement_document(judgement: Judgement, for_paper: bool = False) -> Document:
    return Document("Judgement", (), tuple(_judgement(judgement)))


def finding_document(finding: Finding) -> Document:
    return Document("Finding", (), tuple(_finding(finding)))


def audit_document(audit: Audit, for_paper: bool = False) -> Document:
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
        *map(_not_compared, judgement.not_compared),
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
            listed = ", ".join(map(str, rows[:_FAILED_ROWS]))
            end = ", …" if len(rows) > _FAILED_ROWS else "."
            yield f"{verdict} in {len(rows):,} of {counted(judgement.rows, 'row')}: {listed}{end}"


def _entry_text(entry: Entry, index: str, has_rows: bool) -> str:
    text = f"{index}({set_text(entry.coalition)})"
    if entry.output is not None:
        text = f"class {entry.output}, {text}"
    if has_rows:
        text = f"row {entry.row}, {text}"
    if entry.remark:
        text += f" ({entry.remark})"
    text += f" = {_got_text(entry)}, exact {shortened(entry.exact, _DIGITS)}"
    if entry.error is not None:
        text += f" (off by {_number_text(entry.error, 2)}, allowed {_number_text(entry.allowance, 2)})"
    return text


def _got_text(entry: Entry) -> str:
    """The backend's value. It is a decimal if the exact value beside it is, even if it equals a short fraction."""
    if entry.got is not None and _number_text(entry.exact) != exact_text(entry.exact):
        return rounded(entry.got, _DIGITS).text
    return _number_text(entry.got)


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
    yield from (say(_not_compared(part)) for part in audit.not_compared)
    for finding in audit.findings:
        yield from (GAP, *_finding(finding), GAP, Code(tuple(finding.test.splitlines())))
    if audit.weights:
        rows = tuple(
            (
                str(row.s),
                str(row.r),
                _number_text(row.got),
                str(shortened(row.exact, _DIGITS)),
                "" if row.passes else "wrong",
            )
            for row in audit.weights
        )
        yield GAP
        yield say("The backend's weights: the value that it gives to s of the r players of a unanimity game.")
        yield Table(("s", "r", "backend", "exact", ""), rows)


def _finding(finding: Finding) -> Iterator[Block]:
    title = Strong(f"{finding.kind.capitalize()} on {finding.case}, n={finding.n}, k={finding.order}:")
    if finding.judgement is None:
        yield say(title, f" {finding.detail}")
    else:
        yield say(title)
        yield from _judgement(finding.judgement)


def _not_compared(part: str) -> str:
    return f"Not compared: {part}."


def _number_text(value: Value | None, digits: int = _DIGITS) -> str:
    """A number without the mark ≈, for a backend's doubles and the sizes of errors."""
    return "no number" if value is None else shortened(value, digits).text


def estimator_document(audit: EstimatorAudit, for_paper: bool = False) -> Document:
    from symbolic_st.explain.figures.plots import convergence_figure  # No other result has a figure.

    orders = ", ".join(map(str, dict.fromkeys(row.order for row in audit.rows)))
    blocks: list[Block] = [
        say(Strong(audit.verdict.upper()), f"  estimates of {audit.index}", orders and f", order {orders}")
    ]
    blocks += [say(reason) for reason in audit.reasons]
    level = f"at the level {audit.false_alarm_rate:.2%}"
    if audit.verdict == "wrong":
        blocks.append(say(_NOT_SHRINKING.format(level=level)))
    if audit.bias_bound is not None:
        blocks.append(say(_SHRINKING.format(bound=audit.bias_bound, level=level)))
    if audit.rows:
        blocks += [say(_budget(audit)), GAP, _errors_table(audit), Figure(convergence_figure(_curves(audit)), "")]
    blocks += [say(_not_compared(text)) for text in audit.not_compared]
    return Document("Audit of an estimator", (), tuple(blocks))


def _budget(audit: EstimatorAudit) -> str:
    if audit.kept_budget:
        return "The budget was kept: no run asked for more values of the game than it was allowed."
    worst = max(audit.rows, key=lambda row: row.most_calls / row.budget)
    return f"The budget was not kept: a run with the budget {worst.budget:,} asked for {worst.most_calls:,} values."


def _errors_table(audit: EstimatorAudit) -> Table:
    rows = tuple(
        (row.game, str(row.order), f"{row.budget:,}", f"{row.error:.2g}", f"{row.bias:.2g}", f"{row.most_calls:,}")
        for row in audit.rows
    )
    return Table(("game", "order", "budget", "RMS error", "largest mean error", "most values asked for"), rows)


def _curves(audit: EstimatorAudit) -> dict[str, list[tuple[int, float]]]:
    curves: dict[str, list[tuple[int, float]]] = {}
    for row in audit.rows:
        curves.setdefault(f"{row.game}, order {row.order}", []).append((row.budget, row.error))
    return curves
