"""A proof as a certificate. docs/formats.md describes it, and `recheck.py` checks it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from symbolic_st import progress, recheck
from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact import algebra
from symbolic_st.exact.form import ONE, UNIT, LinearForm, Term, total
from symbolic_st.exact.observer import Label, Unknown
from symbolic_st.exact.text import printable, rational_text
from symbolic_st.games.coalitions import positions, up_to
from symbolic_st.theorems.conjectures.cases import definition_name
from symbolic_st.theorems.conjectures.premises import cited_as
from symbolic_st.theorems.linear.equations import Vector
from symbolic_st.theorems.proof import Contradiction, Step, cited
from symbolic_st.theorems.verdict import Report
from symbolic_st.tracing.formulas import TRUE, Expression, Formula, Relation, relations
from symbolic_st.tracing.statement import Statement
from symbolic_st.tracing.values import SHOWN_DEPTH

_BUILT_BY_THE_CHECKER = ("SV", "BV", "SII", "BII", "STII")


class Inexpressible(Exception):
    """No certificate can state the claim, or a premise that its proof needs."""


def certificate_document(report: Report) -> dict[str, Any]:
    if report.verdict != "proved":
        raise InputError(
            f"only a proof has a certificate, and this is {report.verdict}. A witness's game can be saved."
        )
    proofs = []
    for check in report:
        if check.proof is None:
            raise InputError("only a report from `prove` has a certificate.")
        if check.proof.certificate is None:
            raise InputError(f"this proof has no certificate ({check.note}).")
        proofs.append(check.proof.certificate)
    return _document(proofs)


def rechecked(statement: Statement, classes: Sequence[str], example: Vector, steps: Sequence[Step]) -> dict[str, Any]:
    """One proof of a certificate. Raises `ValueError` if the checker rejects it."""
    writer, notation = _Writer(statement), statement.notation
    n, needed = notation.roster.n, {fact.name.partition(".")[0] for step in steps for fact in cited(step)}
    premises = []
    for number, premise in enumerate(statement.premises, 1):
        try:
            if any(type(symbol) is not Unknown for each in relations(premise) for symbol in each.surplus.symbols):
                raise Inexpressible("a premise holds a parameter")
            premises.append(writer.formula(premise))
        except Inexpressible:
            if f"premise {number}" in needed:
                raise
            premises.append(writer.formula(TRUE))
    claims = [writer.formula(part) for part in statement.parts]
    places = ((game, name, at) for game, name in enumerate(notation.games) for at in up_to(n, n))
    proof = {
        "players": n,
        "games": list(notation.games),
        "classes": list(classes),
        "definitions": writer.definitions,
        "premises": premises,
        "example": {cited_as(name, 0, at): rational_text(example.get(game << n | at, 0)) for game, name, at in places},
        "statements": [{"claim": claim, "proof": writer.step(step)} for claim, step in zip(claims, steps, strict=True)],
    }
    for _line in recheck.check_proof(json.loads(json.dumps(proof))):
        progress.tick()
    return proof


def _document(proofs: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {"format": "symbolic-st/certificate", "version": 2, "proofs": list(proofs)}


class _Writer:
    """Writes each side as a polynomial in the names that the user's function has used."""

    def __init__(self, statement: Statement) -> None:
        self.notation = statement.notation
        self.definitions: dict[str, Any] = {}
        self._names: dict[Term, str] = {term: self._value_name(label) for term, label in self.notation.values.items()}
        self._symbols: dict[Label, Term] = {}

    def formula(self, formula: Formula) -> list[Any]:
        sides = (side for each in relations(formula) for side in (each.left, each.right))
        for unknown in self.notation.extremes_in(sides):
            if unknown not in self._names:
                extreme = self.notation.extremes[unknown]
                operands = list(map(self._side, extreme.operands))
                is_a_sum = extreme.operator == "+"
                self.definitions[definition_name(unknown)] = operands[0] if is_a_sum else [extreme.operator, *operands]
                self._names[unknown] = definition_name(unknown)
        return self._formula(formula)

    def step(self, step: Step) -> dict[str, Any]:
        if not isinstance(step, Contradiction):
            return {"split": step.fact.name, "cases": [self.step(inner) for _, inner in step.cases]}
        multiples = {fact.name: rational_text(multiplier) for multiplier, fact in step.multipliers}
        record: dict[str, Any] = {"multiples": multiples, "slack": rational_text(step.slack)}
        if step.squares or step.products:
            record["squares"] = [[rational_text(weight), self._written_out(form)] for weight, form in step.squares]
            record["products"] = {fact.name: self._written_out(form) for form, fact in step.products}
        return record

    def _formula(self, formula: Formula) -> list[Any]:
        if isinstance(formula, Relation):
            return [self._side(formula.left), formula.sign, self._side(formula.right)]
        return [formula.word, *map(self._formula, formula.parts)]

    def _side(self, side: Expression) -> dict[str, str]:
        try:
            return self._sum(self._in_names(side))
        except (Inexpressible, LimitError):  # As in sqrt(2) F(1) / sqrt(2), the value may be a polynomial all the same.
            return self._written_out(side.form)

    def _in_names(self, expression: Expression) -> LinearForm:
        if expression.label:
            return LinearForm({self._symbol(expression.label, expression.form): 1})
        operands = list(map(self._in_names, expression.operands))
        match expression.operator:
            case "+":
                return total(operands)
            case "-":
                return -operands[0]
            case "*":
                product = ONE
                for factor in operands:
                    product = algebra.multiply(product, factor)
                return product
            case "/" if divisor := expression.operands[1].form.rational:
                return operands[0] / divisor
            case "^" if (exponent := expression.operands[1].form).rational in range(2, SHOWN_DEPTH):
                return algebra.power(operands[0], exponent)
        return expression.form

    def _symbol(self, label: Label, form: LinearForm) -> Term:
        if label not in self._symbols:
            name = self._name_for_the_checker(label)
            if name is None:
                name = "[" + re.sub(r"[][*^]", "'", printable(self.notation.piece_text(label)).replace("∅", "")) + "]"
                name = name.replace("δ_", "d_") if name.isprintable() else "[a value]"
                while name in self.definitions:
                    name = name[:-1] + "']"
                self.definitions[name] = self._written_out(form)
            self._symbols[label] = Unknown()
            self._names[self._symbols[label]] = name
        return self._symbols[label]

    def _name_for_the_checker(self, label: Label) -> str | None:
        """That of a value which the checker computes itself."""
        if label.game not in self.notation.games:
            return None
        if not label.function:
            return self._value_name(label)
        if not (label.is_built_in and label.function in _BUILT_BY_THE_CHECKER and label.coalition):
            return None
        index = f"STII_{label.order}" if label.function == "STII" else label.function
        game = f"{label.game};" if len(self.notation.games) > 1 else ""
        members = (position + 1 for position in positions(self.notation.roster.mask(label.coalition)))
        return f"{index}({game}{','.join(map(str, members))})"

    def _value_name(self, label: Label) -> str:
        return cited_as(label.game, *map(self.notation.roster.mask, (label.coalition, label.at)))

    def _written_out(self, form: LinearForm) -> dict[str, str]:
        return dict(sorted(self._sum(form).items(), key=lambda term: (len(term[0]), term[0])))

    def _sum(self, form: LinearForm) -> dict[str, str]:
        """Two labels can have one name, as SII has at each order."""
        terms: dict[str, Any] = {}
        for term, coefficient in form.coefficients.items():
            name = self._names.get(term) or self._product(term)
            terms[name] = terms.get(name, 0) + coefficient
        return {name: rational_text(coefficient) for name, coefficient in terms.items()}

    def _product(self, term: Term) -> str:
        factors = []
        for base, exponent in (factor.as_base_exp() for factor in sympy.Mul.make_args(term) if factor != UNIT):
            if type(base) is sympy.Symbol and base.name.isidentifier() and base not in self._names:
                if base.name in self._names.values():
                    raise Inexpressible("two different parameters have the same name")
                self._names[base] = base.name
            if base not in self._names or not exponent.is_Integer or exponent < 1:
                shown = self.notation.text(self.notation.expression(Expression(LinearForm({base**exponent: 1}))))
                raise Inexpressible(f"a certificate holds polynomials, and {shown} is none")
            factors.append(self._names[base] + (f"^{exponent}" if exponent > 1 else ""))
        return "*".join(sorted(factors)) or "1"
