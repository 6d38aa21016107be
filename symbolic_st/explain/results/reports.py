"""Reports of verifications and proofs, with their counterexamples and the meaning of each claim. Also sharp bounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import sympy

from symbolic_st.calculus.notation import Math, Sentence, joined, with_math
from symbolic_st.exact.convert import Value, export
from symbolic_st.explain.document import (
    GAP,
    MOST_ROWS,
    Block,
    DeltaSum,
    Document,
    Indented,
    Inline,
    Layouts,
    Strong,
    Table,
    say,
    with_decimal,
)
from symbolic_st.explain.results.proofs import ProofPrinter
from symbolic_st.games.coalitions import by_size
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.theorems.verdict import Check, Report, Witness
from symbolic_st.theorems.witnesses import Unlisted, described

if TYPE_CHECKING:
    from symbolic_st.theorems.conjectures.bounds import Bounds


_SIDES_ON_ONE_LINE = 100  # Characters of two sides together.
_RELATIONS = {True: "=", False: "≠", None: "?="}
_FOR_EVERY_SIZE = "Theorem 3 holds for every n and k, by a proof in Coq: see docs/proofs.md."
_F = "the multilinear extension $f$"
_G = "the restriction $g$ of the multilinear extension to the diagonal"
MEANINGS = {
    "theorem-3": "The Shapley-Taylor index, as defined by orders of arrival, equals the derivatives and integrals of "
    "the multilinear extension in Theorem 3 of Dhamdhere, Agarwal and Sundararajan (ICML 2020).",
    "values": "The computed Shapley-Taylor values are those of the definition.",
    "weights": "The weights from which the values are computed are those of the Shapley-Taylor index.",
    "efficiency-per-order": "In each single order of arrival, the values of the non-empty coalitions sum to "
    "$F(N) - F(∅)$.",
    "taylor": f"Taylor's formula, with its integral remainder, holds for {_G}.",
    "corners": f"On the corners of the cube, {_F} equals the game.",
    "coefficients": f"The coefficient of $x_S$ in {_F} is the dividend of $S$.",
    "chain-rule": f"Each derivative of {_G} is the sum that the chain rule gives.",
    "delta-recursion": "The recursion for the discrete derivative gives the alternating sum.",
    "shapley-weights": "At order 1, the mean over the orders of arrival is Shapley's weighted sum.",
    "linearity": "The values are linear functions of the game.",
    "symmetry": "Swapping two players in the game swaps them in the values.",
    "null-player": "If player $i$ never changes $F$, then $I(S) = 0$ for each $S$ that holds $i$.",
    "dummy": "If player $i$ always adds the same amount, then that is the value of $i$ alone, and $I(S) = 0$ for each "
    "larger $S$ that holds $i$.",
    "efficiency": "The values of the non-empty coalitions sum to $F(N) - F(∅)$, and $I(∅) = F(∅)$.",
    "efficiency-sum": "The values of the non-empty coalitions sum to $F(N) - F(∅)$.",
    "empty-set": "$I(∅) = F(∅)$.",
    "interaction-distribution": "On the unanimity game of $R$, $I(S) = 0$ for each proper subset $S$ of $R$ with fewer "
    "than $k$ players.",
    "recursion": "For $j$ in $S$ and $|S| ≥ 2$, $I(S)$ is $I(S - j)$ in the game where $j$ is present, less $I(S - j)$ "
    "in the game where $j$ is absent. Both games are without $j$ as a player, and the first is reduced by the value "
    "of $j$ alone.",
    "shapley-value": "At order 1, the index is the Shapley value.",
}
_INSTEAD = {
    "=": "not", "!=": "the same as", ">=": "which is less than", "<=": "which is more than",
    ">": "which is not more than", "<": "which is not less than",
}  # fmt: skip


def report_document(result: Report | Check, for_paper: bool = False) -> Document:
    report = Report((result,)) if isinstance(result, Check) else result
    blocks = _paper_blocks(report) if for_paper else _prompt_blocks(report)
    players = dict.fromkeys(p for check in report if check.comparisons or check.statement for p in check.players)
    return Document("Verification", tuple(players), tuple(blocks))


def _is_sweep(report: Report) -> bool:
    return len({check.n for check in report}) > 1 and not any(c.comparisons or c.for_every_n for c in report)


def _prompt_blocks(report: Report) -> Iterator[Block]:
    if _is_sweep(report):
        yield from (*_sweep(report), *_statements_proved(report))
        if failed := [check for check in report if check.verdict in ("refuted", "undecided")]:
            yield from (GAP, _checks_table(failed))
        yield from _not_run(report)
    else:
        yield _checks_table(report.checks)
    if len(report.checks) > 1:
        if report and any(check.claim == "theorem-3" for check in report):
            yield from (GAP, say(_FOR_EVERY_SIZE))
        yield from (GAP, say(report.summary))


def _paper_blocks(report: Report) -> Iterator[Block]:
    """The overall verdict, and then each proof or counterexample under its own, so that it can be cut out."""
    is_sweep = _is_sweep(report)
    if len(report.checks) > 1:
        verdict, *rest = report.summary.parts
        yield say(Strong(verdict), Sentence(*rest))
        yield from (*_sweep(report), *_not_run(report)) if is_sweep else [_paper_table(report)]
    for check in report:
        details = list(_details(check, for_paper=True))
        if details or len(report.checks) == 1 or (is_sweep and check.verdict in ("refuted", "undecided")):
            yield say(Strong(f"{check.verdict.upper()}:"), f" {_claim(check)}, for ", _scope(check), _grounds(check))
            yield from details
    yield from meanings(built_in_claims(report))


def _grounds(check: Check) -> str:
    """The end of the sentence with the verdict. A proof or a counterexample speaks for itself."""
    if check.proof and check.proof.certificate:
        return "."
    if check.verdict == "proved":
        return f". Method: {check.method}; {_extent(check)}."
    return f". Note: {check.note}." if check.note else "."


def _paper_table(report: Report) -> Table:
    rows = ((c.verdict, _claim(c), _scope(c), "; ".join(filter(None, [_method(c), _extent(c)]))) for c in report)
    return Table(("verdict", "claim", "scope", "method"), tuple(rows))


def _checks_table(checks: Sequence[Check]) -> Block:
    """A row for each check. Its details stand under its row in plain text, and elsewhere after the table."""
    details = tuple(tuple(_details(check)) for check in checks)
    rows = tuple((c.verdict.upper(), _claim(c), _scope(c), _method(c), _extent(c)) for c in checks)
    table = Table(("verdict", "claim", "scope", "method", "detail"), rows, reads_as_lines=True, details=details)
    titles = (say(Strong(f"{_claim(check)}, {_scope(check)}")) for check in checks)
    sections = (Indented((title, *blocks)) for title, blocks in zip(titles, details, strict=True) if blocks)
    return Layouts((table,), (table, *sections))


def _claim(check: Check) -> str:
    return f"{check.claim} of {check.index}" if check.index else check.claim


def _scope(check: Check) -> str:
    return Sentence(check.scope, ", ", Math(f"k={check.order}")) if check.order else check.scope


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
        yield _comparisons(check, for_paper)
    if check.statement:
        yield from ProofPrinter(check.statement, for_paper).blocks(check.proof)
    if check.witness:
        yield say(counterexample(check.witness, check))
        yield from dividend_tables(check.witness.description, "in this counterexample") if for_paper else ()
    if check.condition is not None:
        defined = f"Where the {'weights' if check.index else 'sides'} are defined, it holds "
        if check.condition == sympy.false:
            yield say(f"{defined}for no values of the parameters.")
        else:
            yield say(f"{defined}exactly if ", condition_sentence(check.condition), ".")


def _comparisons(check: Check, for_paper: bool) -> Block:
    """Both sides of each comparison. In plain text, two long sides get a line each."""
    rows: list[tuple[Inline, ...]] = []
    lines: list[Block] = []
    for each in check.comparisons:
        in_deltas: list[Inline] = [DeltaSum(terms, check.players) for terms in each.expansions or ()]
        left, right = in_deltas or [with_decimal(side, check.in_decimals) for side in (each.left, each.right)]
        relation, texts = _RELATIONS[each.holds], (str(left), str(right))
        rows.append((each.subject, left, relation, right))
        if sum(map(len, texts)) < _SIDES_ON_ONE_LINE:
            lines.append(say(f"{each.subject}:  {texts[0]} {relation} {texts[1]}"))
        else:
            sides = tuple(zip(check.sides, ("", relation), texts, strict=True))
            lines += [say(f"{each.subject}:"), Indented((Table((), sides, reads_as_lines=True),))]
    shown = tuple(rows[: None if for_paper else MOST_ROWS])
    table = Table(("", check.sides[0], "", check.sides[1]), shown, left_out=len(rows) - len(shown))
    return Layouts(tuple(lines), (table,))


def _sweep(report: Report) -> Iterator[Block]:
    """One row for each n and k."""
    rows = tuple(_sweep_row(Report(tuple(checks))) for _, checks in groupby(report, lambda c: (c.n, c.order)))
    yield Table((Math("n"), Math("k"), "verdict", "method", "claims proved", "not run", "compared"), rows)
    if any(check.method == "symmetry" for check in report):
        yield say("* The symmetry method was used here. It relies on relabelling the players.")


def _statements_proved(report: Report) -> Iterator[Block]:
    """The statements of a user's claims that were proved. The others stand under their verdicts."""
    if proved := [check for check in report if check and check.statement and check.proof]:
        notes = ("" if c.proof and c.proof.certificate else "(not rechecked)" for c in proved)
        rows = ((Math(f"n={c.n}"), str(c.statement), note) for c, note in zip(proved, notes, strict=True))
        yield from (GAP, Table((Math("n"), "statement", ""), tuple(dict.fromkeys(rows)), reads_as_lines=True))


def _not_run(report: Report) -> Iterator[Block]:
    if reasons := dict.fromkeys(("NOT RUN", c.claim, c.note) for c in report if c.verdict == "not run"):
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


def bounds_document(bounds: Bounds, for_paper: bool = False) -> Document:
    ends = (("least", bounds.low, bounds.low_game), ("greatest", bounds.high, bounds.high_game))
    rows = []
    listed: list[Block] = []
    for word, value, found in ends:
        games = found if isinstance(found, tuple) else (found,)
        by_dividends = [game for game in games if isinstance(game, DividendGame)]
        description = described(by_dividends, bounds.names) if found else ""
        rows.append((word, with_decimal(value), Sentence("on ", description) if found else ""))
        listed += dividend_tables(description, f"with the {word} value") if for_paper else []
    table = Table(("bound", "value", "reached"), tuple(rows), reads_as_lines=True)
    of = f" on {bounds.quantity}" if bounds.quantity else ""
    return Document("Bounds", (), (say(f"Sharp bounds{of} for {bounds.scope}:"), table, *listed))


def meanings(claims: Iterable[str], headings: Mapping[str, str] | None = None) -> Iterator[Block]:
    """What each built-in claim stands for. `headings` has the short names under which a table shows some of them."""
    for claim in dict.fromkeys(claims):
        if claim in MEANINGS:
            name = f"{headings[claim]} ({claim})" if headings and claim in headings else claim
            yield say("What ", Strong(name), " claims: ", with_math(MEANINGS[claim]))


def built_in_claims(checks: Iterable[Check]) -> list[str]:
    """The names of the claims that were checked, without a user's own, whatever those are called."""
    return [check.claim for check in checks if check.method != "opaque values"]


def condition_sentence(condition: Value) -> Sentence:
    if isinstance(condition, sympy.And | sympy.Or):
        parts = map(condition_sentence, sorted(condition.args, key=sympy.default_sort_key))
        return joined(" and " if isinstance(condition, sympy.And) else " or ", parts)
    if isinstance(condition, sympy.Eq | sympy.Ne):
        return Math(condition.lhs, " = " if isinstance(condition, sympy.Eq) else " ≠ ", condition.rhs)
    return Sentence("always" if condition == sympy.true else "never")


def counterexample(witness: Witness, check: Check) -> Sentence:
    start = Sentence("On ", witness.description, ", ", witness.subject, " is ")
    if witness.relation == "is":
        return start + "false."
    left, right = (with_decimal(side, check.in_decimals) for side in (witness.left, witness.right))
    sides = Sentence(left, f" ({check.sides[0]}), {_INSTEAD[witness.relation]} ", right, f" ({check.sides[1]}).")
    point = joined(", ", (Math(symbol, " = ", value) for symbol, value in witness.point.items()))
    return Sentence(start, sides, Sentence(" They differ at ", point, ".") if point else "")


def dividend_tables(description: str, role: str) -> Iterator[Block]:
    """A table for each game whose dividends the description only counts. A reader of a paper cannot look them up."""
    for part in description.parts if isinstance(description, Sentence) else ():
        if isinstance(part, Unlisted):
            members, dividends = part.game.roster.members, part.game.dividends
            rows = tuple((Math(members(c)), Math(export(dividends[c]))) for c in sorted(dividends, key=by_size))
            yield say(" ".join(filter(None, ["The game", part.name, role, "has these dividends. All others are 0."])))
            yield Table(("coalition", "dividend"), rows)
