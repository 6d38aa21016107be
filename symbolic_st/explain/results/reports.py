"""Reports of verifications, and sweeps over several numbers of players."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import sympy

from symbolic_st.explain.document import (
    Block,
    DeltaSum,
    Document,
    Gap,
    Inline,
    RowDetail,
    SideBySide,
    Strong,
    Table,
    phrase,
    say,
    tell,
)
from symbolic_st.explain.results.meanings import meanings
from symbolic_st.explain.results.proofs import proof_blocks, statement_blocks
from symbolic_st.explain.results.sentences import (
    condition_phrase,
    dividend_tables,
    names_in,
    value_phrase,
    witness_phrase,
)
from symbolic_st.explain.results.typeset_proofs import typeset_claim
from symbolic_st.theorems.verdict import Check, Comparison, Report

_RELATIONS = {True: "=", False: "≠", None: "?="}
_FOR_EVERY_SIZE = "Theorem 3 holds for every n and k, by a proof in Coq: see docs/proofs.md."


def report_document(report: Report, for_paper: bool = False) -> Document:
    blocks = _paper_blocks(report) if for_paper else _prompt_blocks(report)
    players = dict.fromkeys(p for check in report if check.comparisons or check.statement for p in check.players)
    return Document("Verification", tuple(players), tuple(blocks), names=names_in(report))


def _is_sweep(report: Report) -> bool:
    return len({check.n for check in report}) > 1 and not any(c.comparisons or c.for_every_n for c in report)


def _prompt_blocks(report: Report) -> Iterator[Block]:
    if _is_sweep(report):
        yield from (*_sweep(report), *_statements_proved(report))
        if failed := [check for check in report if check.verdict in ("refuted", "undecided")]:
            yield from (Gap(), _checks_table(failed))
        yield from _not_run(report)
    else:
        yield _checks_table(report.checks)
    if len(report.checks) > 1:
        if report and any(check.claim == "theorem-3" for check in report):
            yield from (Gap(), say(_FOR_EVERY_SIZE))
        yield from (Gap(), say(report.summary))


def _paper_blocks(report: Report) -> Iterator[Block]:
    """The verdict comes first. Each proof or counterexample stands under its own verdict, so that it can be cut out."""
    is_sweep = _is_sweep(report)
    if len(report.checks) > 1:
        verdict = report.verdict.upper()
        yield tell(Strong(verdict), report.summary.removeprefix(verdict))
        yield from (*_sweep(report), *_not_run(report)) if is_sweep else [_paper_table(report)]
    for check in report:
        details = list(_details(check, for_paper=True))
        if details or len(report.checks) == 1 or (is_sweep and check.verdict in ("refuted", "undecided")):
            yield tell(Strong(f"{check.verdict.upper()}:"), f" {_claim(check)}, for {_scope(check)}.{_grounds(check)}")
            yield from details
    yield from meanings(report)


def _grounds(check: Check) -> str:
    """A proof or a counterexample speaks for itself."""
    if check.proof and check.proof.certificate:
        return ""
    if check.verdict == "proved":
        return f" Method: {check.method}; {_extent(check)}."
    return f" Note: {check.note}." if check.note else ""


def _paper_table(report: Report) -> Table:
    rows = [
        (c.verdict, _claim(c), phrase(_scope(c)), phrase("; ".join(filter(None, [_method(c), _extent(c)]))))
        for c in report
    ]
    return Table(("verdict", "claim", "scope", "method"), tuple(rows))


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
    unit = check.unit.removesuffix("s") if check.compared == 1 else check.unit
    compared = f"{check.compared:,} {unit} compared"
    return f"{compared}; {check.note}" if check.note else compared


def _details(check: Check, for_paper: bool = False) -> Iterator[Block]:
    if check.comparisons:
        yield SideBySide(check.sides, tuple(_pair(each, check) for each in check.comparisons))
    if check.statement and for_paper:
        yield from typeset_claim(check.statement, check.proof)
    elif check.statement:
        yield from statement_blocks(check.statement)
        yield from proof_blocks(check.statement, check.proof) if check.proof else ()
    if check.witness:
        yield say(witness_phrase(check.witness, check))
        if for_paper:
            yield from dividend_tables(check.witness.games, check.witness.description, "in this counterexample")
    if check.condition is not None:
        defined = f"Where the {'weights' if check.index else 'sides'} are defined, it holds "
        if check.condition == sympy.false:
            yield say(f"{defined}for no values of the parameters.")
        else:
            yield tell(f"{defined}exactly if ", condition_phrase(check.condition), ".")


def _pair(comparison: Comparison, check: Check) -> tuple[Inline, Inline, str, Inline]:
    left: Inline
    right: Inline
    if comparison.expansions:
        left, right = (DeltaSum(terms, check.players) for terms in comparison.expansions)
    else:
        left, right = (value_phrase(side, check.in_decimals) for side in (comparison.left, comparison.right))
    return phrase(comparison.subject), left, _RELATIONS[comparison.holds], right


def _sweep(report: Report) -> Iterator[Block]:
    """One row for each n and k."""
    rows = tuple(_sweep_row(Report(tuple(checks))) for _, checks in groupby(report, lambda c: (c.n, c.order)))
    yield Table((phrase("n"), phrase("k"), "verdict", "method", "claims proved", "not run", "compared"), rows)
    if any(check.method == "symmetry" for check in report):
        yield say("* The symmetry method was used here. It relies on relabelling the players.")


def _statements_proved(report: Report) -> Iterator[Block]:
    """Of a user's claims. The others stand under their verdicts."""
    if proved := [check for check in report if check and check.statement and check.proof]:
        notes = ("" if c.proof and c.proof.certificate else "(not rechecked)" for c in proved)
        rows = ((phrase(f"n={c.n}"), str(c.statement), note) for c, note in zip(proved, notes, strict=True))
        yield from (Gap(), Table((phrase("n"), "statement", ""), tuple(dict.fromkeys(rows)), reads_as_lines=True))


def _not_run(report: Report) -> Iterator[Block]:
    if reasons := dict.fromkeys(("NOT RUN", c.claim, phrase(c.note)) for c in report if c.verdict == "not run"):
        yield Table(("verdict", "claim", "why"), tuple(reasons), reads_as_lines=True)


def _sweep_row(part: Report) -> tuple[str, ...]:
    first = part.checks[0]
    proved = sum(check.verdict == "proved" for check in part)
    not_run = sum(check.verdict == "not run" for check in part)
    verdict = "NOT RUN" if not_run == len(part.checks) else part.verdict.upper()
    method = part.method or ""
    if any(check.method == "symmetry" for check in part):
        method += "*"
    return str(first.n), str(first.order or "any"), verdict, method, str(proved), str(not_run), f"{part.compared:,}"
