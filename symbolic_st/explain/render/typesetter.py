"""Walking a formula once for every medium. The result is a list of pieces between which a line may break."""

from dataclasses import replace
from itertools import groupby

import sympy

from symbolic_st.calculus.notation import subscript
from symbolic_st.exact.text import rational_text
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Document
from symbolic_st.explain.naming import is_numbering
from symbolic_st.explain.rounding import Numeral, shortened
from symbolic_st.games.coalitions import positions

_DIGITS = 6
_LONGEST_RUN = 5  # Of numbered players who are all written.


class Typesetter:
    """As it stands it gives plain text, whose length serves as a measure of width. Each medium overrides the atoms."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.players = [str(player) for player in document.players]
        self._is_numbering = is_numbering(self.players)

    def sign(self, character: str) -> str:
        return f" {character} " if character in "+−=≈·∪≠≤≥<>" else " " if character == "\u2009" else character

    def letters(self, name: str) -> str:
        return name

    def words(self, text: str) -> str:
        return text

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        gap = " " if len(below) > 3 else ""
        return base + max(below, above, key=len)[::2] + gap

    def fraction(self, numerator: str, denominator: str) -> str:
        return max(numerator, denominator, key=len) + " "

    def root(self, body: str) -> str:
        return f"  {body}"

    def big(self, operator: str, below: str, above: str = "") -> str:
        return max("   ", below, key=len)

    def bracket(self, character: str) -> str:
        return character

    def whole(self, node: m.Formula) -> str:
        return "".join(self.pieces(node))

    def length(self, node: m.Formula) -> int:
        """About how many characters wide a formula is."""
        return len(Typesetter(self.document).whole(node))

    def is_rounded(self, node: m.Formula) -> bool:
        """Whether a number in a formula is printed as a decimal that is not its value."""
        return self.document.rounds and has_rounded_number(node)

    def pieces(self, node: m.Formula) -> list[str]:
        match node:
            case m.Evaluated(_, shown):
                return self.pieces(shown)
            case m.Sum(terms):
                result: list[str] = []
                for sign, term in terms:
                    first, *rest = self._bracketed(term) if _needs_brackets(term) else self.pieces(term)
                    if result:
                        first = self.sign("−" if sign < 0 else "+") + first
                    elif sign < 0:
                        first = self.words("−") + first
                    result += [first, *rest]
                return result
            case m.Multiplication(factors):
                result = [""]
                for place, factor in enumerate(factors):
                    enclosed = isinstance(factor, m.Sum | m.Rest) or (place > 0 and _needs_brackets(factor))
                    enclosed |= isinstance(factor, m.Number | m.Quotient) and len(self.pieces(factor)) > 1
                    first, *rest = self._bracketed(factor) if enclosed else self.pieces(factor)
                    base = factor.base if isinstance(factor, m.Power) else factor
                    starts_with_number = not enclosed and isinstance(base, m.Number | m.Quotient)
                    result[-1] += (self.sign("·" if starts_with_number else "\u2009") if place else "") + first
                    result += rest
                return result
            case m.Integral(body):
                inner = self._bracketed(body) if isinstance(body, m.Sum) else self.pieces(body)
                du = self.sign("\u2009") + self.letters("d") + self.letters("u")
                return _around(self.big("∫", "0", "1"), inner, du)
            case m.Written():
                return self._written(node)
            case m.Number():
                return self._number(node)
            case m.Quotient(above, below) if max(self.length(above), self.length(below)) > m.UNBROKEN:
                return self.pieces(m.Written(("(", above, ")", m.BREAK, "/", "(", below, ")")))
            case m.Power(base, exponent) if self.length(base) > m.UNBROKEN:
                return self.pieces(m.Written(("(", base, ")"), above=exponent))
            case m.Call(sympy.factorial, (argument,)):
                is_bare = isinstance(argument, m.Symbol | m.Size) or self.whole(argument).isdigit()
                return [self.whole(argument) + "!"] if is_bare else _around("(", self.pieces(argument), ")!")
            case m.Call(function, arguments):
                return self.pieces(m.Written((m.Word(function.__name__), "(", *m.listing(arguments), ")")))
        return [self._atom(node)]

    def _written(self, node: m.Written) -> list[str]:
        result = [""]
        for part in node.parts:
            if part == m.BREAK:
                result.append("")
            elif isinstance(part, str):
                result[-1] += part if part.isdigit() or part in "(),./;" else self.sign(part)
            else:
                first, *rest = self.pieces(part)
                result[-1] += first
                result += rest
        below, above = (self.whole(script) if script else "" for script in (node.below, node.above))
        return [*result[:-1], self.scripts(result[-1], below, above)]

    def _atom(self, node: m.Formula) -> str:
        match node:
            case m.Symbol(_, name, below):
                return self.scripts(self.letters(name), below)
            case m.Variable(name, position):
                return self.scripts(self.letters(name), "" if position is None else self._player(position))
            case m.Word(text):
                return self.words(text)
            case m.Delta(coalition, at, game):
                return self._delta(self._subscript(coalition) if coalition else "", self._set(at), game)
            case m.AlternatingSum(coalition, at, game):
                s, t, w = self._set(coalition), self._set(at), self.letters("W")
                sign = self.scripts(f"({self.words('−')}1)", "", self._size(s) + self.words("−") + self._size(w))
                corner = self._delta("", t + self.sign("∪") + w, game)
                return self.big("∑", w + self.sign("⊆") + s) + sign + self.sign("\u2009") + corner
            case m.Size(coalition):
                return self._size(self._set(coalition))
            case m.IndexOf(coalition):
                return self.scripts(self.letters("I"), self._subscript(coalition))
            case m.BySize():
                return self._by_size(node)
            case m.ExtensionAtX():
                return f"{self.letters('f')}({self.letters('x')})"
            case m.Partial(players, at):
                marks = (
                    self.scripts(self.sign("∂"), self._player(p), str(players.count(p)).strip("1"))
                    for p in dict.fromkeys(players)
                )
                return "".join(marks) + self._on_diagonal(at)
            case m.OnDiagonal(coalition, at):
                return self.scripts(self.sign("Δ"), self._subscript(coalition)) + self._on_diagonal(at)
            case m.G(times, at):
                g = self.letters("g")
                derived = g + self.sign("′") * times if times < 3 else self.scripts(g, "", f"({times})")
                return f"{derived}({self.whole(at)})"
            case m.Power(base, m.Number(exponent)) if 2 * exponent == 1:
                return self.root(self.whole(base))
            case m.Power(base, exponent):
                is_simple = isinstance(base, m.Variable) or (isinstance(base, m.Symbol) and not base.subscript)
                text = self.whole(base)
                return self.scripts(text if is_simple or text.isdigit() else f"({text})", "", self.whole(exponent))
            case m.Quotient(numerator, denominator):
                return self.fraction(self.whole(numerator), self.whole(denominator))
            case m.Rest(hidden):
                return self.sign("⋯") + self.words(self.document.words.text("more_terms", count=len(hidden.terms)))
        raise TypeError(node)

    def _number(self, number: m.Number) -> list[str]:
        """A number in pieces. A very long fraction has a slash, so that it can run over several lines."""
        if number.value < 0:
            return _around(self.words("−"), self._number(replace(number, value=-number.value)), "")
        text = _shortened(number).text if self.document.rounds else rational_text(number.value, number.in_decimals)
        above, slash, below = text.partition("/")
        if not slash:
            return self.pieces(m.decimal(text))
        if max(len(above), len(below)) <= m.UNBROKEN:
            return [self.fraction(above, below)]
        return self.pieces(m.Written((m.decimal(above), m.BREAK, "/", m.decimal(below))))

    def _size(self, name: str) -> str:
        return self.sign("|") + name + self.sign("|")

    def _by_size(self, node: m.BySize) -> str:
        letter = self.letters("T" if node.kind == "derivatives" else "R")
        condition = f"{self._size(letter)}={node.size}"
        if node.kind == "derivatives":
            outside = letter + self.sign("∩") + self._set(node.coalition) + "=" + self.sign("∅")
            return self.big("∑", f"{condition},{outside}") + self._delta(self._subscript(node.coalition), letter)
        if node.coalition:
            condition += "," + self.sign("\u2009") + letter + self.sign("⊇") + self._set(node.coalition)
        term = self.scripts(self.letters("I"), letter) if node.kind == "index" else self._delta(letter, self._set(0))
        return self.big("∑", condition) + term

    def _delta(self, subscript: str, at: str, game: str = "F") -> str:
        return (self.scripts(self.sign("δ"), subscript) if subscript else "") + f"{self.letters(game)}({at})"

    def _on_diagonal(self, at: m.Variable) -> str:
        n, name = len(self.players), self.whole(at)
        return f"{self.letters('f')}({','.join([name] * n if n <= 3 else [name, self.sign('…'), name])})"

    def _player(self, position: int) -> str:
        name = self.players[position]
        return name if name.isdigit() else self.words(name)

    def _members(self, coalition: int) -> list[str]:
        """The names of a coalition's members. In a numbering, a long run is written by its ends."""
        result = []
        for _, group in groupby(enumerate(positions(coalition)), lambda pair: pair[1] - pair[0]):
            run = [self._player(position) for _, position in group]
            result += [run[0], self.sign("…"), run[-1]] if len(run) > _LONGEST_RUN and self._is_numbering else run
        return result

    def _set(self, coalition: int) -> str:
        if isinstance(coalition, m.Lettered):
            return self.letters(coalition.letter)
        return self.sign("{") + ",".join(self._members(coalition)) + self.sign("}") if coalition else self.sign("∅")

    def _subscript(self, coalition: int) -> str:
        if isinstance(coalition, m.Lettered):
            return self.letters(coalition.letter)
        members = self._members(coalition)
        has_dots = len(members) < coalition.bit_count()
        return ",".join(members) if has_dots else subscript(members, self.players) or self.sign("∅")

    def _bracketed(self, node: m.Formula) -> list[str]:
        inner = self.pieces(node)
        if self.length(node) < 16:
            return [f"({''.join(inner)})"]
        return _around(self.bracket("["), inner, self.bracket("]"))


def has_rounded_number(node: m.Formula) -> bool:
    """Whether a worked example prints a number in this formula as a decimal that is not its value."""
    return any(isinstance(each, m.Number) and not _shortened(each).is_exact for each in m.printed(node))


def _shortened(number: m.Number) -> Numeral:
    return shortened(max(number.value, -number.value), _DIGITS, number.in_decimals, for_example=True)


def _needs_brackets(node: m.Formula) -> bool:
    first = node.factors[0] if isinstance(node, m.Multiplication) else node
    return isinstance(node, m.Sum) or (isinstance(first, m.Number) and first.value < 0)


def _around(before: str, pieces: list[str], after: str) -> list[str]:
    result = [before + pieces[0], *pieces[1:]]
    return [*result[:-1], result[-1] + after]
