"""A user's claim as a paper has it: the premises, each statement, and the identities that prove it."""

import re
from collections.abc import Iterable, Iterator

import sympy

from symbolic_st.exact.form import Form
from symbolic_st.exact.observer import Label
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Calculation, Inline, NextLine, Strong, say
from symbolic_st.explain.exact_formulas import magnitude, value_formula
from symbolic_st.explain.generic_values import GenericValues
from symbolic_st.explain.results.proofs import Deduction, deductions, needs_no_premise
from symbolic_st.explain.results.sentences import renamed_games
from symbolic_st.theorems.proof import Proof, Step
from symbolic_st.tracing.formulas import Formula, Relation
from symbolic_st.tracing.statement import SIGNS, Exponent, Piece, Statement

_ZERO, _ONE = m.Number(0), m.Number(1)
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9 ().,+/-]{1,24}")
"""These need no escape in a formula of any format."""


def typeset_claim(statement: Statement, proof: Proof | None) -> Iterator[Block]:
    setter, notation = _Setter(statement), statement.notation
    blocks: list[Block] = []
    for number, premise in enumerate(statement.premises, 1):
        blocks += [say(f"Premise {number} is"), setter.displayed(notation.formula(premise))]
    for proviso in statement.provisos():
        blocks += [say("Throughout,"), setter.displayed(proviso)]
    for number, part in enumerate(statement.parts, 1):
        blocks.append(say(f"Statement {number} is" if len(statement.parts) > 1 else "The claim is"))
        blocks.append(setter.displayed(notation.formula(part)))
        blocks += setter.argument(part, proof.steps[number - 1]) if proof else ()
    yield from renamed_games(setter.values)
    for text, name in setter.short_names.items():
        yield say(name, f" stands for {text}.")
    yield from blocks


class _Setter:
    def __init__(self, statement: Statement) -> None:
        self.notation = statement.notation
        self.values = GenericValues(self.notation.roster, self.notation.games)
        self.short_names: dict[str, m.Formula] = {}
        """For what cannot stand in a formula."""

    def displayed(self, pieces: Iterable[Piece], mark: str = ".") -> Calculation:
        """A lone relation is aligned at its sign."""
        listed = list(pieces)
        signs = [place for place, piece in enumerate(listed) if type(piece) is str and piece.strip() in SIGNS.values()]
        if len(signs) != 1:
            return Calculation(_ended(self.formula(listed), mark), ())
        left, sign, right = listed[: signs[0]], str(listed[signs[0]]).strip(), listed[signs[0] + 1 :]
        return Calculation(self.formula(left), (NextLine(sign, _ended(self.formula(right), mark)),))

    def argument(self, part: Formula, step: Step) -> Iterator[Block]:
        start: Inline = Strong("Proof.")
        if needs_no_premise(step) and isinstance(part, Relation):
            yield from self._same_sides(start, part)
            return
        found = list(deductions(step, self.notation))
        is_direct = bool(found) and all(each.difference and not each.cases for each in found)
        exact = [each for each in found if not each.slack and all(line.sign == "=" for line in each.multiples)]
        if is_direct and exact and exact[0].multiples:
            yield from (say(start, " The difference of the sides vanishes:"), self._identity(exact[0], "="))
        elif is_direct:
            several = "Each difference of the sides is a sum of terms that are not negative, so both are 0:"
            one = "The difference of the sides is a sum of terms that are not negative:"
            yield say(start, f" {several if len(found) > 1 else one}")
            yield from (self._identity(each, ">" if each.conclusion == "positive" else "≥") for each in found)
        else:
            yield say(start, " Suppose that it fails. Each case leads to a contradiction.")
            for each in found:
                for number, case in enumerate(each.cases):
                    yield from (say("and" if number else "If"), self.displayed(self.notation.formula(case), ""))
                yield say("then" if each.cases else "We have")
                yield self._identity(each, ">" if each.conclusion == "positive" else "≥")

    def _same_sides(self, start: Inline, equation: Relation) -> Iterator[Block]:
        """If they are linear, the reader gets what both come to."""
        left, unknowns = equation.left.form, self.notation.values
        if left != equation.right.form:
            yield say(start, " The two sides are equal as functions of the game.")
        elif left.symbols and left.coefficients.keys() - {sympy.S.One} <= unknowns.keys():
            plain = Form({sympy.Symbol(t.name) if t in unknowns else t: c for t, c in left.coefficients.items()})
            written = self.values.written(plain)
            assert isinstance(written, m.Formula)
            yield from (say(start, " Written out, each side is"), Calculation(_ended(written), ()))
        else:
            yield say(start, " Written out, the two sides are the same, term by term.")

    def _identity(self, deduction: Deduction, conclusion: str) -> Calculation:
        """Each line has one term, with the fact that gives its sign."""
        terms: list[tuple[bool, m.Formula, m.Formula | None]] = []
        for factor, pieces, sign, source in deduction.multiples:
            if len(pieces) == 2 and pieces[0] == "-":
                factor, pieces = -factor, pieces[1:]
            term = self.formula(pieces if len(pieces) == 1 else ["(", *pieces, ")"])
            reason = m.Written(("(", sign, _ZERO, m.Word(f", {source}"), ")"))  # The source is one of our own names.
            terms.append((factor < 0, magnitude(factor, term), reason))
        if deduction.slack or not terms:
            terms.append((False, magnitude(deduction.slack, _ONE), None))
        lines = [NextLine("−" if is_negative else "+", term, reason) for is_negative, term, reason in terms]
        first = m.Sum(((-1, lines[0].formula),)) if lines[0].sign == "−" else lines[0].formula
        lines[0] = NextLine("=", first, lines[0].remark)
        larger, smaller = deduction.difference or ("", "")
        start = m.Written((m.Word(larger), "−", m.Word(smaller))) if deduction.difference else _ZERO
        return Calculation(start, (*lines, NextLine(conclusion, _ended(_ZERO))))

    def formula(self, pieces: Iterable[Piece]) -> m.Formula:
        parts: list[m.Formula | str] = []
        for piece in pieces:
            if isinstance(piece, Exponent):
                parts[-1] = m.Written((parts[-1],), above=self._value(piece.value))
            elif isinstance(piece, Label):
                parts.append(self._named(piece))
            elif isinstance(piece, Form):
                parts.append(self._value(piece))
            else:
                parts += _sign_or_word(piece)
        return parts[0] if len(parts) == 1 and not isinstance(parts[0], str) else m.Written(tuple(parts))

    def _value(self, value: Form) -> m.Formula:
        return value_formula(value.expression()) or self._short_name(value)

    def _named(self, label: Label) -> m.Formula:
        roster, games = self.notation.roster, self.notation.games
        game = self.values.names[games.index(label.game)] if label.game in games else None
        if game and not label.function:
            at = roster.mask(label.at)
            return m.Delta(
                roster.mask(label.coalition), m.Lettered(at, "N") if self.notation.is_everyone(label) else at, game
            )
        words = [label.function or "F", game or label.game, *map(str, (*label.coalition, *label.at))]
        if not all(map(_PLAIN_WORDS.fullmatch, words)) or (not label.function and label.coalition):
            return self._short_name(label)
        members = [name if name.isdigit() else m.Word(name) for name in words[2:]]
        listed = [part for member in members for part in (",", member)][1:]
        if not label.function:
            return m.Written((m.Word(f"({label.game})"), "(", *(["{", *listed, "}"] if listed else ["∅"]), ")"))
        name = m.Written((m.Word(label.function),), below=None if label.order is None else m.Number(label.order))
        of = [] if games == (label.game,) else [m.Variable(game) if game else m.Word(label.game), ";"]
        return m.Written((name, "(", *of, *(listed or ["∅"]), ")"))

    def _short_name(self, piece: Label | Form) -> m.Formula:
        name = m.Written((m.Variable("v"),), below=m.Number(len(self.short_names) + 1))
        return self.short_names.setdefault(self.notation.piece_text(piece), name)


def _sign_or_word(text: str) -> list[m.Formula | str]:
    """A line may break before anything that has a space on both sides."""
    bare = text.strip()
    if bare.isalnum() or " " in bare:
        setting: m.Formula | str = m.Word(text)
    else:
        setting = m.Word("−") if text == "-" else {"": "\u2009", "-": "−"}.get(bare, bare)
    return [m.BREAK, setting] if bare and text.startswith(" ") else [setting]


def _ended(formula: m.Formula, mark: str = ".") -> m.Formula:
    return m.Written((formula, mark)) if mark else formula
