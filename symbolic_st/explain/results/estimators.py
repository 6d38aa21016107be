"""The audit of an estimator."""

from symbolic_st.explain.document import Block, Document, Figure, Gap, Strong, Table, say
from symbolic_st.explain.figures.convergence import convergence_figure
from symbolic_st.explain.results.oracle import not_compared_text
from symbolic_st.oracle.judgement import EstimatorAudit


def estimator_document(audit: EstimatorAudit) -> Document:
    orders = ", ".join(map(str, dict.fromkeys(row.order for row in audit.rows)))
    blocks: list[Block] = [
        say(Strong(audit.verdict.upper()), f"  estimates of {audit.index}", orders and f", order {orders}")
    ]
    blocks += [say(reason) for reason in audit.reasons]
    level = f"at the level {audit.false_alarm_rate:.2%}"
    if audit.verdict == "wrong":
        blocks.append(
            say(
                "Sampling error would have fallen to a quarter as the budget grew sixteenfold, and this error has not "
                f"even halved. That was tested {level}."
            )
        )
    if audit.bias_bound is not None:
        blocks.append(
            say(
                "On these games the error shrinks as the budget grows, or is gone. At the largest budget, a bias above "
                f"{audit.bias_bound:.2g} of the range of a game's values is ruled out {level}, unless some rare "
                "runs are further off than zeros and than any that was seen."
            )
        )
    if audit.rows:
        blocks += [say(_budget(audit)), Gap(), _table(audit), Figure(convergence_figure(_curves(audit)), "")]
    blocks += [say(not_compared_text(text)) for text in audit.not_compared]
    return Document("Audit of an estimator", (), tuple(blocks))


def _budget(audit: EstimatorAudit) -> str:
    if audit.kept_budget:
        return "The budget was kept: no run asked for more values of the game than it was allowed."
    worst = max(audit.rows, key=lambda row: row.most_calls / row.budget)
    return f"The budget was not kept: a run with the budget {worst.budget:,} asked for {worst.most_calls:,} values."


def _table(audit: EstimatorAudit) -> Table:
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
