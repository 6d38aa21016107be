"""A user's claim: its premises, its statement, and its proof as multiples of the premises.

One printer serves a prompt and a paper. A prompt gets text and is cut short, and a paper gets formulas and is whole.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import sympy

from symbolic_st.calculus.notation import Math, Sentence
from symbolic_st.errors import counted
from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.exact.observer import Label
from symbolic_st.exact.text import rational_text
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Calculation, Inline, NextLine, Strong, Table, say
from symbolic_st.explain.naming import GenericValues, value_formula
from symbolic_st.theorems.proof import CLAIM, Contradiction, Fact, Proof, Step, cited, contradictions
from symbolic_st.tracing.formulas import Expression, Formula, Relation
from symbolic_st.tracing.statement import SIGNS, Exponent, Notation, Piece, Statement

MOST_STATEMENTS, MOST_CASES, MOST_MULTIPLES = 8, 4, 24  # At a prompt: of a claim, of a statement, and of a case.
_ELSEWHERE = ".latex() and the certificate have all."
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9 ().,+/-]{1,24}")
"""These need no escape in a formula of any format."""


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
    def sign(self) -> str:
        """How the sum of the multiples and the slack compares with 0."""
        signs = {each.sign for each in self.multiples}
        return ">" if self.slack or ">" in signs else "=" if signs == {"="} else "≥"


def deductions(step: Step, notation: Notation) -> Iterator[Deduction]:
    """One deduction for each case. A contradiction with the opposite of a relation becomes a direct proof of it."""
    for path, leaf in contradictions(step):
        claimed = [(c, fact) for c, fact in leaf.multipliers if fact.name == fact.source == CLAIM]
        scale, opposite = (claimed[0][0], claimed[0][1].formula) if claimed else (1, None)
        if isinstance(opposite, Relation) and opposite.sign != "=":
            others = (pair for pair in leaf.multipliers if pair not in claimed)
            lines = [_multiple(Fraction(c, scale), fact, notation) for c, fact in others]
            lines += _quadratic_lines(leaf, scale, notation)
            sides = ("left", "right") if "<" in opposite.sign else ("right", "left")
            cases = tuple(each for each in path if each is not opposite)
            yield Deduction(cases, sides, lines, Fraction(leaf.slack, scale))
        else:
            lines = [_multiple(c, fact, notation) for c, fact in leaf.multipliers]
            yield Deduction(path, None, [*lines, *_quadratic_lines(leaf, 1, notation)], leaf.slack)


def _quadratic_lines(leaf: Contradiction, scale: Scalar, notation: Notation) -> Iterator[Multiple]:
    for weight, base in leaf.squares:
        square = Expression(base, None, "^", (Expression(base), Expression(LinearForm.of(2))))
        yield Multiple(Fraction(weight, scale), list(notation.expression(square)), "≥", "a square")
    for factor, fact in leaf.products:
        line = _multiple(Fraction(1, scale), fact, notation)
        yield line._replace(of=["(", *notation.expression(Expression(factor)), ")", " ", "(", *line.of, ")"])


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
    """Whether this proof only shows that the sides of an equation are the same."""
    leaves = [leaf for _, leaf in contradictions(step)]
    is_bare = (not (leaf.slack or leaf.squares) and [fact.name for fact in cited(leaf)] == [CLAIM] for leaf in leaves)
    return not isinstance(step, Contradiction) and isinstance(step.fact.formula, Relation) and all(is_bare)


class ProofPrinter:
    def __init__(self, statement: Statement, for_paper: bool) -> None:
        self.statement, self.notation, self.for_paper = statement, statement.notation, for_paper
        self._short_names: dict[str, m.Formula] = {}

    def blocks(self, proof: Proof | None) -> list[Block]:
        if not self.for_paper:
            return list(self._summary(proof.steps if proof else ()))
        blocks: list[Block] = []
        for number, premise in enumerate(self.statement.premises, 1):
            blocks += [say(f"Premise {number} is"), self._displayed(self.notation.formula(premise))]
        for proviso in self.statement.provisos():
            blocks += [say("Throughout,"), self._displayed(proviso)]
        for number, part in enumerate(parts := self.statement.parts, 1):
            blocks.append(say(f"Statement {number} is" if len(parts) > 1 else "The claim is"))
            blocks.append(self._displayed(self.notation.formula(part)))
            blocks += self._whole_proof(part, proof.steps[number - 1]) if proof else ()
        legend = (say(name, f" stands for {text}.") for text, name in self._short_names.items())
        return [*self._values.legend, *legend, *blocks]

    def _summary(self, steps: Iterable[Step]) -> Iterator[Block]:
        """The claim at a prompt. A proof is left out if it has many cases, or if the sides agree term by term."""
        yield say(str(self.statement))
        for number, premise in enumerate(self.statement.premises[:MOST_STATEMENTS], 1):
            yield say(f"Premise {number}: ", self._inline(self.notation.formula(premise)))
        if (left_out := len(self.statement.premises) - MOST_STATEMENTS) > 0:
            yield say(f"Not shown: {counted(left_out, 'more premise')}.")
        numbered = [(number, step) for number, step in enumerate(steps, 1) if not needs_no_premise(step)]
        for number, step in numbered[:MOST_STATEMENTS]:
            place = f"Statement {number}: " if len(self.statement.parts) > 1 else ""
            found = list(islice(deductions(step, self.notation), MOST_CASES + 1))
            if len(found) > MOST_CASES:
                yield say(f"{place}The proof has {sum(1 for _ in contradictions(step)):,} cases. {_ELSEWHERE}")
            else:
                yield from (block for deduction in found for block in self._deduction(deduction, place))
        if (left_out := len(numbered) - MOST_STATEMENTS) > 0:
            yield say(f"Not shown: the proofs of {counted(left_out, 'more statement')}. {_ELSEWHERE}")

    def _whole_proof(self, part: Formula, step: Step) -> Iterator[Block]:
        start = Strong("Proof.")
        if needs_no_premise(step) and isinstance(part, Relation):
            yield from self._same_sides(start, part)
            return
        found = list(deductions(step, self.notation))
        if not found or any(each.cases or not each.difference for each in found):
            yield say(start, " Suppose that it fails. Each case leads to a contradiction.")
            yield from (block for deduction in found for block in self._deduction(deduction))
        elif vanishing := [each for each in found if each.sign == "="]:
            yield from (say(start, " The difference of the sides vanishes:"), self._sum(vanishing[0]))
        else:
            several = " Each difference of the sides is a sum of terms that are not negative, so both are 0:"
            one = " The difference of the sides is a sum of terms that are not negative:"
            yield from (say(start, several if len(found) > 1 else one), *map(self._sum, found))

    def _same_sides(self, start: Inline, equation: Relation) -> Iterator[Block]:
        """The proof of an equation that needs no premise. If its sides are linear, it shows what both come to."""
        left, unknowns = equation.left.form, self.notation.values
        if left != equation.right.form:
            yield say(start, " The two sides are equal as functions of the game.")
        elif left.symbols and left.coefficients.keys() - {sympy.S.One} <= unknowns.keys():
            plain = LinearForm({sympy.Symbol(t.name) if t in unknowns else t: c for t, c in left.coefficients.items()})
            written = self._values.written(plain)
            assert isinstance(written, m.Formula)
            yield from (say(start, " Written out, each side is"), Calculation(_ended(written)))
        else:
            yield say(start, " Written out, the two sides are the same, term by term.")

    def _deduction(self, deduction: Deduction, place: str = "") -> Iterator[Block]:
        slack, opposite = (Math(sympy.Rational(sign * deduction.slack)) for sign in (1, -1))
        difference = " - ".join(deduction.difference or ())
        if not difference:
            start = "these" if deduction.cases else "These"
            finding = Sentence(f"{start} multiples add up to ", opposite, ", which cannot be:")
        elif deduction.multiples:
            plus = slack + " plus " if deduction.slack else ""
            conclusion = "positive" if deduction.sign == ">" else "not negative"
            finding = Sentence(f"{difference} is ", plus, f"the sum of these multiples, so it is {conclusion}:")
        else:
            finding = Sentence(f"{difference} = ", slack, " in every game.")
        cases = [self._inline(self.notation.formula(case)) for case in deduction.cases]
        condition = [part for case in cases for part in (" and ", case)][1:]
        yield say(place, *(["If ", *condition, ", then "] if cases else []), finding)
        if deduction.multiples:
            yield self._sum(deduction)

    def _sum(self, deduction: Deduction) -> Block:
        """A deduction's multiples, one in each line, with the fact that gives its sign."""
        if not self.for_paper:
            rows = []
            for factor, pieces, sign, source in deduction.multiples[:MOST_MULTIPLES]:
                text = self.notation.text(pieces)
                is_sum = " + " in pieces or " - " in pieces
                rows.append((rational_text(factor), "×", f"[{text}]" if is_sum else text, f"{sign} 0", f"({source})"))
            left_out = len(deduction.multiples) - len(rows)
            return Table(("multiple", "", "of", "", "by"), tuple(rows), left_out=left_out, reads_as_lines=True)
        lines: list[NextLine] = []
        for factor, pieces, sign, source in deduction.multiples:
            if len(pieces) == 2 and pieces[0] == "-":
                factor, pieces = -factor, pieces[1:]
            term = self._formula(pieces if len(pieces) == 1 else ["(", *pieces, ")"])
            reason = m.Written(("(", sign, "0", m.Word(f", {source}"), ")"))  # The source is one of our own names.
            lines.append(NextLine("−" if factor < 0 else "+", m.times(m.Number(max(factor, -factor)), term), reason))
        if deduction.slack or not lines:
            lines.append(NextLine("+", m.Number(deduction.slack)))
        first = m.Sum(((-1, lines[0].formula),)) if lines[0].sign == "−" else lines[0].formula
        lines[0] = NextLine("=", first, lines[0].remark)
        sides = deduction.difference
        start = m.Written((m.Word(sides[0]), "−", m.Word(sides[1]))) if sides else m.Number(0)
        return Calculation(start, (*lines, NextLine(deduction.sign, _ended(m.Number(0)))))

    def _inline(self, pieces: Iterable[Piece]) -> Inline:
        return self._formula(pieces) if self.for_paper else self.notation.text(pieces)

    def _displayed(self, pieces: Iterable[Piece]) -> Calculation:
        """A displayed formula. If it has just one relation, it is aligned at that."""
        listed = list(pieces)
        signs = [place for place, piece in enumerate(listed) if type(piece) is str and piece.strip() in SIGNS.values()]
        if len(signs) != 1:
            return Calculation(_ended(self._formula(listed)))
        left, sign, right = listed[: signs[0]], str(listed[signs[0]]).strip(), listed[signs[0] + 1 :]
        return Calculation(self._formula(left), (NextLine(sign, _ended(self._formula(right))),))

    @cached_property
    def _values(self) -> GenericValues:
        return GenericValues(self.notation.roster, self.notation.games)

    def _formula(self, pieces: Iterable[Piece]) -> m.Formula:
        parts: list[m.Formula | str] = []
        for piece in pieces:
            if isinstance(piece, Exponent):
                parts[-1] = m.Written((parts[-1],), above=self._value(piece.value))
            elif isinstance(piece, Label):
                parts.append(self._named(piece))
            elif isinstance(piece, LinearForm):
                parts.append(self._value(piece))
            else:
                parts += _sign_or_word(piece)
        return parts[0] if len(parts) == 1 and not isinstance(parts[0], str) else m.Written(tuple(parts))

    def _value(self, value: LinearForm) -> m.Formula:
        return value_formula(value.expression()) or self._short_name(value)

    def _named(self, label: Label) -> m.Formula:
        roster, games = self.notation.roster, self.notation.games
        game = self._values.names[games.index(label.game)] if label.game in games else None
        if game and not label.function:
            at = m.Lettered(roster.everyone, "N") if self.notation.is_everyone(label) else roster.mask(label.at)
            return m.Delta(roster.mask(label.coalition), at, game)
        words = [label.function or "F", game or label.game, *map(str, (*label.coalition, *label.at))]
        if not all(map(_PLAIN_WORDS.fullmatch, words)) or (not label.function and label.coalition):
            return self._short_name(label)
        listed = m.members(words[2:])
        if not label.function:
            return m.Written((m.Word(f"({label.game})"), "(", *(["{", *listed, "}"] if listed else ["∅"]), ")"))
        name = m.Written((m.Word(label.function),), below=None if label.order is None else m.Number(label.order))
        of = [] if games == (label.game,) else [m.Variable(game) if game else m.Word(label.game), ";"]
        return m.Written((name, "(", *of, *(listed or ["∅"]), ")"))

    def _short_name(self, piece: Label | LinearForm) -> m.Formula:
        """The name v_1, v_2 and so on of a thing that cannot stand in a formula."""
        name = m.Written((m.Variable("v"),), below=m.Number(len(self._short_names) + 1))
        return self._short_names.setdefault(self.notation.piece_text(piece), name)


def _sign_or_word(text: str) -> list[m.Formula | str]:
    """A text of a statement, as parts of a formula. A line may break before one that stands between spaces."""
    bare = text.strip()
    if bare.isalnum() or " " in bare:
        setting: m.Formula | str = m.Word(text)
    else:
        setting = m.Word("−") if text == "-" else {"": "\u2009", "-": "−"}.get(bare, bare)
    return [m.BREAK, setting] if bare and text.startswith(" ") else [setting]


def _ended(formula: m.Formula) -> m.Formula:
    return m.Written((formula, "."))
