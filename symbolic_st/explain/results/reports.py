"""Reports of verifications, and sweeps over several numbers of players."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import sympy

from symbolic_st.exact.text import exact_text
from symbolic_st.explain.document import Block, DeltaSum, Document, Gap, Inline, RowDetail, SideBySide, Table, say
from symbolic_st.explain.notation import condition_text, value_text
from symbolic_st.explain.results.proofs import proof_blocks
from symbolic_st.games.roster import Player
from symbolic_st.theorems.verdict import Check, Comparison, Report, Witness

_RELATIONS = {True: "=", False: "≠", None: "?="}
_FOR_EVERY_SIZE = "Theorem 3 holds for every n and k, by a proof in Coq: see docs/proofs.md."


def report_document(report: Report) -> Document:
    is_sweep = len({check.n for check in report}) > 1 and not any(c.comparisons or c.for_every_n for c in report)
    blocks: list[Block] = list(_sweep(report)) if is_sweep else [_checks_table(report.checks)]
    if len(report.checks) > 1:
        if report and any(check.claim == "theorem-3" for check in report):
            blocks += [Gap(), say(_FOR_EVERY_SIZE)]
        blocks += [Gap(), say(report.summary)]
    players = dict.fromkeys(player for check in report if check.comparisons for player in check.players)
    return Document("Verification", tuple(players), tuple(blocks))


def witness_text(witness: Witness, sides: tuple[str, str]) -> str:
    if witness.relation == "is":
        return f"On {witness.description}, {witness.subject} is false."
    instead = {"=": "not", ">=": "which is less than", "<=": "which is more than"}[witness.relation]
    text = (
        f"On {witness.description}, {witness.subject} is {value_text(witness.left)} ({sides[0]}), "
        f"{instead} {value_text(witness.right)} ({sides[1]})."
    )
    point = ", ".join(f"{exact_text(symbol)} = {exact_text(value)}" for symbol, value in witness.point.items())
    return f"{text} They differ at {point}." if point else text


def _checks_table(checks: Sequence[Check]) -> Table:
    details = tuple(
        RowDetail(row, f"{_claim(check)}, {_scope(check)}", blocks)
        for row, check in enumerate(checks)
        if (blocks := tuple(_details(check)))
    )
    rows = tuple((c.verdict.upper(), _claim(c), _scope(c), _method(c), _extent(c)) for c in checks)
    return Table(("verdict", "claim", "scope", "method", "detail"), rows, reads_as_lines=True, details=details)


def _claim(check: Check) -> str:
    return f"{check.claim} of {check.index}" if check.index else check.claim


def _scope(check: Check) -> str:
    return f"{check.scope}, k={check.order}" if check.order else check.scope


def _method(check: Check) -> str:
    return "" if check.verdict == "not run" else check.method or ""


def _extent(check: Check) -> str:
    """How much was compared, or why nothing was."""
    if check.verdict == "not run" or (check.by_construction and not check.compared):
        return check.note
    compared = f"{check.compared:,} {check.unit} compared"
    return f"{compared}; {check.note}" if check.note else compared


def _details(check: Check) -> Iterator[Block]:
    if check.comparisons:
        yield SideBySide(check.sides, tuple(_pair(each, check.players) for each in check.comparisons))
    if check.proof:
        yield from proof_blocks(check.proof)
    if check.witness:
        yield say(witness_text(check.witness, check.sides))
    if check.condition is not None:
        when = "for no values" if check.condition == sympy.false else f"exactly if {condition_text(check.condition)}"
        yield say(f"Where the {'weights' if check.index else 'sides'} are defined, it holds {when}.")


def _pair(comparison: Comparison, players: tuple[Player, ...]) -> tuple[str, Inline, str, Inline]:
    relation = _RELATIONS[comparison.holds]
    if comparison.expansions:
        left, right = comparison.expansions
        return comparison.subject, DeltaSum(left, players), relation, DeltaSum(right, players)
    return comparison.subject, value_text(comparison.left), relation, value_text(comparison.right)


def _sweep(report: Report) -> Iterator[Block]:
    """One row for each n and k, then whatever was not proved."""
    rows = tuple(_sweep_row(Report(tuple(checks))) for _, checks in groupby(report, lambda c: (c.n, c.order)))
    yield Table(("n", "k", "verdict", "method", "claims proved", "not run", "compared"), rows)
    if any(check.method == "symmetry" for check in report):
        yield say("* The symmetry method relies on relabelling the players.")
    if failed := [check for check in report if check.verdict in ("refuted", "undecided")]:
        yield Gap()
        yield _checks_table(failed)
    if reasons := dict.fromkeys(("NOT RUN", check.claim, check.note) for check in report if check.verdict == "not run"):
        yield Table(("verdict", "claim", "why"), tuple(reasons), reads_as_lines=True)


def _sweep_row(part: Report) -> tuple[str, ...]:
    first = part.checks[0]
    proved = sum(check.verdict == "proved" for check in part)
    not_run = sum(check.verdict == "not run" for check in part)
    verdict = "NOT RUN" if not_run == len(part.checks) else part.verdict.upper()
    method = "symmetry*" if part.method == "symmetry" else part.method or ""
    return str(first.n), str(first.order or "any"), verdict, method, str(proved), str(not_run), f"{part.compared:,}"
