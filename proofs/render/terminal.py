"""The report of a run."""

from collections.abc import Mapping

from proofs.checker.verdicts import Verdict
from proofs.render import latex
from proofs.render.outline import in_order, tally
from proofs.render.plain import plain


def report(results: Mapping[str, Verdict]) -> str:
    blocks = []
    for title, verdict in results.items():
        lines = [f"{title}: {verdict.status.value}", _statement(verdict), f"steps: {tally(verdict)}"]
        for step in in_order([verdict]):
            if step.failure is not None:
                lines += [f"rejected step: {_statement(step)}", f"reason: {step.failure}"]
        blocks.append("\n    ".join(lines))
    return "\n\n".join(blocks) + "\n"


def _statement(verdict: Verdict) -> str:
    return plain(latex.statement(verdict.step.claim))
