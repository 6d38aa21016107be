"""Walking a formula once for every medium. The result is a list of pieces between which a line may break."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from symbolic_st import limits
from symbolic_st.exact.text import rational_text, readable
from symbolic_st.explain import formula as m
from symbolic_st.explain.language import ENGLISH, Words
from symbolic_st.explain.naming import is_numbering
from symbolic_st.games.coalitions import Player, positions

_DIGITS = 6


class Typesetter:
    """As it stands it gives plain text, whose length serves as a measure of width. Each medium overrides the atoms."""

    def __init__(self, players: Sequence[Player], language: Words = ENGLISH) -> None:
        self.language = language
        self.players = [str(player) for player in players]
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
                    first, *rest = self._bracketed(factor) if enclosed else self.pieces(factor)
                    starts_with_number = not enclosed and isinstance(
                        getattr(factor, "base", factor), m.Number | m.Quotient
                    )
                    result[-1] += (self.sign("·" if starts_with_number else "\u2009") if place else "") + first
                    result += rest
                return result
            case m.Integral(body):
                inner = self._bracketed(body) if isinstance(body, m.Sum) else self.pieces(body)
                return _around(
                    self.big("∫", "0", "1"), inner, self.sign("\u2009") + self.letters("d") + self.letters("u")
                )
            case m.Written():
                return self._written(node)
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
            case m.Number():
                return self._number(node)
            case m.Symbol(_, name, subscript):
                return self.scripts(self.letters(name), subscript)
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
                is_simple |= isinstance(base, m.Number) and self._number(base).isdigit()
                return self.scripts(
                    self.whole(base) if is_simple else f"({self.whole(base)})", "", self.whole(exponent)
                )
            case m.Quotient(numerator, denominator):
                return self.fraction(self.whole(numerator), self.whole(denominator))
            case m.Call(function, arguments):
                return f"{self.words(function.__name__)}({', '.join(map(self.whole, arguments))})"
            case m.Rest(hidden):
                return self.sign("⋯") + self.words(self.language.text("more_terms", count=len(hidden.terms)))
        raise TypeError(node)

    def _number(self, number: m.Number) -> str:
        if number.value < 0:
            return self.words("−") + self._number(replace(number, value=-number.value))
        if _is_long(number):
            mantissa, _, exponent = readable(number.value, _DIGITS).partition("e")
            if not exponent:
                return mantissa
            return mantissa + self.sign("·") + self.scripts("10", "", self._number(m.Number(int(exponent))))
        numerator, _, denominator = rational_text(number.value, number.in_decimals).partition("/")
        return self.fraction(numerator, denominator) if denominator else numerator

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
        """Every member; in a numbering, a long run is written by its ends."""
        result = []
        for _, group in groupby(enumerate(positions(coalition)), lambda pair: pair[1] - pair[0]):
            run = [self._player(position) for _, position in group]
            result += (
                [run[0], self.sign("…"), run[-1]]
                if len(run) > limits.Shown.MEMBERS_IN_A_FORMULA and self._is_numbering
                else run
            )
        return result

    def _set(self, coalition: int) -> str:
        if isinstance(coalition, m.Lettered):
            return self.letters(coalition.letter)
        return self.sign("{") + ",".join(self._members(coalition)) + self.sign("}") if coalition else self.sign("∅")

    def _subscript(self, coalition: int) -> str:
        if isinstance(coalition, m.Lettered):
            return self.letters(coalition.letter)
        short = (
            all(len(name) == 1 for name in self.players) and coalition.bit_count() <= limits.Shown.MEMBERS_IN_A_FORMULA
        )
        return ("" if short else ",").join(self._members(coalition)) or self.sign("∅")

    def _bracketed(self, node: m.Formula) -> list[str]:
        inner = self.pieces(node)
        if len(Typesetter(self.players).whole(node)) < 16:
            return [f"({''.join(inner)})"]
        return _around(self.bracket("["), inner, self.bracket("]"))


def is_rounded(node: object) -> bool:
    """Whether a number in it is printed as a rounded decimal."""
    if isinstance(node, m.Number):
        return _is_long(node)
    if isinstance(node, m.Evaluated):
        return is_rounded(node.shown)
    if isinstance(node, m.Rest | m.Symbol):
        return False
    parts = node if isinstance(node, tuple) else vars(node).values() if isinstance(node, m.Formula) else ()
    return any(map(is_rounded, parts))


def relations(sides: Sequence[m.Formula]) -> list[str]:
    """The sign before each side but the first."""
    return ["≈" if is_rounded(pair) else "=" for pair in pairwise(sides)]


def _is_long(number: m.Number) -> bool:
    if number.in_full:
        return False
    exact = rational_text(number.value, number.in_decimals).lstrip("-")
    return "." not in exact and len(exact) > limits.Shown.EXACT_IN_A_FORMULA


def _needs_brackets(node: m.Formula) -> bool:
    first = node.factors[0] if isinstance(node, m.Multiplication) else node
    return isinstance(node, m.Sum) or (isinstance(first, m.Number) and first.value < 0)


def _around(before: str, pieces: list[str], after: str) -> list[str]:
    result = [before + pieces[0], *pieces[1:]]
    return [*result[:-1], result[-1] + after]
