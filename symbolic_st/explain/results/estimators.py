"""The audit of an estimator."""

from symbolic_st.explain.document import Block, Document, Figure, Gap, Strong, Table, say
from symbolic_st.explain.figures.convergence import convergence_figure
from symbolic_st.oracle.audits.estimators.results import EstimatorAudit


def estimator_document(audit: EstimatorAudit) -> Document:
    orders = ", ".join(map(str, dict.fromkeys(row.order for row in audit.rows)))
    blocks: list[Block] = [
        say(Strong(audit.verdict.upper()), f"  estimates of {audit.index}", orders and f", order {orders}")
    ]
    blocks += [say(reason) for reason in audit.reasons]
    if audit.verdict == "wrong":
        blocks.append(
            say(f"If the error halved, this would be said in at most {audit.false_alarm_rate:.2%} of audits.")
        )
    if audit and audit.bias_bound is not None:
        blocks.append(
            say(
                f"On these games the error falls or is gone. A lasting bias above {audit.bias_bound:.2g} of a game's "
                f"range is ruled out, with {1 - audit.false_alarm_rate:.2%} confidence."
            )
        )
    if audit.rows:
        blocks += [say(_budget(audit)), Gap(), _table(audit), Figure(convergence_figure(_curves(audit)), "")]
    blocks += [say(f"Not compared: {text}.") for text in audit.not_compared]
    return Document("Audit of an estimator", (), tuple(blocks))


def _budget(audit: EstimatorAudit) -> str:
    if audit.kept_budget:
        return "The budget was kept."
    worst = max(audit.rows, key=lambda row: row.most_calls / row.budget)
    return f"The budget was not kept: a run with the budget {worst.budget:,} asked for {worst.most_calls:,} values."


def _table(audit: EstimatorAudit) -> Table:
    rows = tuple(
        (row.game, str(row.order), f"{row.budget:,}", f"{row.error:.2g}", f"{row.bias:.2g}", f"{row.most_calls:,}")
        for row in audit.rows
    )
    return Table(("game", "order", "budget", "error", "largest mean error", "most values asked for"), rows)


def _curves(audit: EstimatorAudit) -> dict[str, list[tuple[int, float]]]:
    curves: dict[str, list[tuple[int, float]]] = {}
    for row in audit.rows:
        curves.setdefault(f"{row.game}, order {row.order}", []).append((row.budget, row.error))
    return curves
