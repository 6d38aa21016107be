"""A user's claim at a prompt: its statement, and its proof as multiples of the premises. Also sharp bounds."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from symbolic_st import limits
from symbolic_st.errors import counted
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.text import rational_text
from symbolic_st.explain.document import Block, Document, Table, phrase, say
from symbolic_st.explain.results.sentences import dividend_tables, value_phrase
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.theorems.conjectures.bounds import Bounds
from symbolic_st.theorems.proof import CLAIM, Contradiction, Fact, Proof, Step, contradictions
from symbolic_st.theorems.witnesses import described
from symbolic_st.tracing.formulas import Expression, Formula, Relation
from symbolic_st.tracing.statement import Notation, Piece, Statement


class Multiple(NamedTuple):
    """One line of a proof: a multiple of something that is known to be positive, not negative, or zero."""

    factor: Scalar
    of: list[Piece]
    sign: str
    source: str


class Deduction(NamedTuple):
    """In one case, the multiples and the slack add up to the difference of the claim's sides, or else to 0."""

    cases: tuple[Formula, ...]
    difference: tuple[str, str] | None
    multiples: list[Multiple]
    slack: Scalar

    @property
    def conclusion(self) -> str:
        return "positive" if self.slack or any(each.sign == ">" for each in self.multiples) else "not negative"


def deductions(step: Step, notation: Notation) -> Iterator[Deduction]:
    """A contradiction with the opposite of a relation reads more easily as a direct proof of that relation."""
    for path, leaf in contradictions(step):
        claimed = [(c, fact) for c, fact in leaf.multipliers if fact.name == fact.source == CLAIM]
        scale, opposite = (claimed[0][0], claimed[0][1].formula) if claimed else (1, None)
        if isinstance(opposite, Relation) and opposite.sign != "=":
            others = (pair for pair in leaf.multipliers if pair not in claimed)
            lines = [_multiple(Fraction(c, scale), fact, notation) for c, fact in others]
            sides = ("left", "right") if "<" in opposite.sign else ("right", "left")
            cases = tuple(each for each in path if each is not opposite)
            yield Deduction(cases, sides, lines, Fraction(leaf.slack, scale))
        else:
            yield Deduction(path, None, [_multiple(c, fact, notation) for c, fact in leaf.multipliers], leaf.slack)


def _multiple(factor: Scalar, fact: Fact, notation: Notation) -> Multiple:
    relation = fact.formula
    assert isinstance(relation, Relation)
    larger, smaller = (relation.right, relation.left) if "<" in relation.sign else (relation.left, relation.right)
    terms = [larger] if larger.form or larger.is_of_a_game else []
    if smaller.form or smaller.is_of_a_game:
        terms.append(
            Expression(-smaller.form, None, "-", (smaller,)) if smaller.is_of_a_game else Expression(-smaller.form)
        )
    pieces = list(notation.expression(Expression(relation.surplus, None, "+", tuple(terms or [larger]))))
    sign = "=" if relation.sign == "=" else ">" if relation.sign in ("<", ">") else "≥"
    return Multiple(factor, pieces, sign, "the opposite of the claim" if fact.source == CLAIM else fact.source)


def needs_no_premise(step: Step) -> bool:
    """Whether it shows that the sides of an equation are the same."""
    leaves = [leaf for _, leaf in contradictions(step)]
    is_bare = (not leaf.slack and [fact.name for _, fact in leaf.multipliers] == [CLAIM] for leaf in leaves)
    return not isinstance(step, Contradiction) and isinstance(step.fact.formula, Relation) and all(is_bare)


def statement_blocks(statement: Statement) -> Iterator[Block]:
    yield say(str(statement))
    notation, shown = statement.notation, statement.premises[: limits.Shown.PROOF_STATEMENTS]
    for number, premise in enumerate(shown, 1):
        yield say(f"Premise {number}: {notation.text(notation.formula(premise))}")
    if left_out := len(statement.premises) - len(shown):
        yield say(f"Not shown: {counted(left_out, 'more premise')}.")


def proof_blocks(statement: Statement, proof: Proof) -> Iterator[Block]:
    """An identity that holds term by term has nothing to show, and a proof with many cases too much."""
    numbered = [(number, step) for number, step in enumerate(proof.steps, 1) if not needs_no_premise(step)]
    for number, step in numbered[: limits.Shown.PROOF_STATEMENTS]:
        place = f"Statement {number}: " if len(proof.steps) > 1 else ""
        found = list(islice(deductions(step, statement.notation), limits.Shown.PROOF_CASES + 1))
        if len(found) > limits.Shown.PROOF_CASES:
            cases = sum(1 for _ in contradictions(step))
            yield say(f"{place}The proof has {cases:,} cases. .latex() and the certificate have all.")
        else:
            for deduction in found:
                yield from _deduction(place, deduction, statement.notation)
    if (left_out := len(numbered) - limits.Shown.PROOF_STATEMENTS) > 0:
        yield say(
            f"Not shown: the proofs of {counted(left_out, 'more statement')}. .latex() and the certificate have all."
        )


def _deduction(place: str, deduction: Deduction, notation: Notation) -> Iterator[Block]:
    rows = []
    for factor, pieces, sign, source in deduction.multiples:
        is_sum = " + " in pieces or " - " in pieces
        text = f"[{notation.text(pieces)}]" if is_sum else notation.text(pieces)
        rows.append((rational_text(factor), "×", text, f"{sign} 0", f"({source})"))
    cases = " and ".join(notation.text(notation.formula(case)) for case in deduction.cases)
    start, slack = place + (f"If {cases}, then " if cases else ""), rational_text(deduction.slack)
    if deduction.difference is None:
        yield say(f"{start}these multiples add up to {rational_text(-deduction.slack)}, which cannot be:")
    elif not rows:
        yield say(f"{start}{' - '.join(deduction.difference)} = {slack} in every game.")
    else:
        plus = f"{slack} plus " if deduction.slack else ""
        equation = f"{' - '.join(deduction.difference)} is {plus}the sum of these multiples"
        yield say(f"{start}{equation}, so it is {deduction.conclusion}:")
    if shown := rows[: limits.Shown.PROOF_TERMS]:
        header = ("multiple", "", "of", "", "by")
        yield Table(header, tuple(shown), left_out=len(rows) - len(shown), reads_as_lines=True)


def bounds_document(bounds: Bounds, for_paper: bool = False) -> Document:
    ends = (("least", bounds.low, bounds.low_game), ("greatest", bounds.high, bounds.high_game))
    rows = []
    listed: list[Block] = []
    for word, value, found in ends:
        games = found if isinstance(found, tuple) else (found,)
        by_dividends = [game for game in games if isinstance(game, DividendGame)]
        description = described(by_dividends, bounds.names) if found else ""
        rows.append((word, value_phrase(value), phrase(f"on {description}") if found else ""))
        listed += dividend_tables(by_dividends, description, f"with the {word} value") if for_paper else []
    table = Table(("bound", "value", "reached"), tuple(rows), reads_as_lines=True)
    of = f" on {bounds.quantity}" if bounds.quantity else ""
    return Document("Bounds", (), (say(f"Sharp bounds{of} for {bounds.scope}:"), table, *listed), names=bounds.names)
