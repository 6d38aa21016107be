"""What HTML, Markdown and LaTeX share: the mathematics of a document becomes formulas, and one walk sets those."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import sympy

from symbolic_st import limits
from symbolic_st.calculus.notation import Math, Sentence, subscript
from symbolic_st.exact.text import rational_text
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import (
    MOST_TERMS,
    Block,
    Calculation,
    DeltaSum,
    Document,
    Equation,
    Indented,
    Inline,
    Layouts,
    NextLine,
    Paragraph,
    Table,
    say,
)
from symbolic_st.explain.naming import Naming, is_numbering, value_formula
from symbolic_st.explain.rounding import Numeral, shortened
from symbolic_st.games.coalitions import SHOWN_MEMBERS, positions

_TOKEN = re.compile(r"-?\d[\d.]*(?:e[-+]?\d+)?|[A-Za-zδ]_.| and | ?[-=≠≈≤≥⊆∩] |, |.")
_SIGNS: dict[str, m.Formula | str] = {" - ": "−", " ": "\u2009", " and ": m.Word(" and ")}
_PLAIN_NAME = re.compile("[A-Za-z0-9]{1,14}")
_DIGITS = 6
_LONGEST_RUN = 5  # Of numbered players who are all written.


def prepared(document: Document) -> Document:
    """The document with its `Math` as formulas, as a flat run of headings, paragraphs, calculations and the like."""
    preparation, naming = _Preparation(document), Naming(document.players, ())
    blocks = list(preparation.blocks(document.blocks))
    if document.for_paper and (game := next((each.game for each in preparation.deltas if each.coalition), None)):
        coalition, at = m.Lettered(1, "S"), m.Lettered(2, "T")
        definition = m.Written((m.Delta(coalition, at, game), "=", m.AlternatingSum(coalition, at, game)))
        blocks.append(say("Here ", definition, " is the discrete derivative."))
    if preparation.deltas and naming.legend:
        blocks.append(Table(document.words.headings("legend.headings"), tuple(naming.legend)))
    return replace(document, players=naming.players, blocks=tuple(blocks))


class _Preparation:
    """A notebook's long sums are cut. A paper's are not, and so one that is too long is refused."""

    def __init__(self, document: Document) -> None:
        self.deltas: list[m.Delta] = []
        self._document, self._most = document, None if document.for_paper else MOST_TERMS
        self._term_count = 0

    def blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            match block:
                case Indented(inner) | Layouts(typeset=inner):
                    yield from self.blocks(inner)
                case Paragraph(parts):
                    yield say(*map(self._inline, parts))
                case Table():
                    header, *rows = (tuple(map(self._inline, row)) for row in (block.header, *block.rows))
                    yield replace(block, header=header, rows=tuple(rows))
                case Equation(sides):
                    is_rounded = [self._document.rounds and has_rounded_number(side) for side in sides]
                    signs = ["≈" if any(pair) else "=" for pair in pairwise(is_rounded)]
                    yield Calculation(sides[0], tuple(map(NextLine, signs, sides[1:])))
                case Calculation(start, next_lines):
                    for formula in (start, *(line.formula for line in next_lines)):
                        self._counted(formula)
                    yield block
                case _:
                    yield block

    def _inline(self, part: object) -> Inline:
        match part:
            case Math():
                formula = self._formula(part, part.in_decimals)
                return self._counted(formula) if formula else str(part)
            case Sentence():
                return tuple(map(self._inline, part.parts))
            case DeltaSum():
                return self._counted(part.formula(self._most))
            case range():
                return f"{part[0]} to {part[-1]}" if len(part) > 1 else str(part[0])
        if isinstance(part, m.Formula):
            return self._counted(part)
        return part if isinstance(part, str) else str(part)

    def _formula(self, part: object, in_decimals: bool) -> m.Formula | None:
        """A `Math`, or a part of one, as a formula. None if a name or a value in it cannot stand in one."""
        match part:
            case Math():
                found = [self._formula(each, in_decimals) for each in part.parts]
                return m.Written(tuple(filter(None, found))) if all(found) else None
            case tuple():
                if len(part) > SHOWN_MEMBERS or not all(_PLAIN_NAME.fullmatch(str(name)) for name in part):
                    return None
                return m.Written(("{", *m.members(part), "}") if part else ("∅",))
            case range():
                numbers = [part[0], "…", part[-1]] if len(part) > 2 else part
                return m.Written(tuple(m.listing(map(str, numbers))))
            case str():
                return m.Written(tuple(map(_token, _TOKEN.findall(part))))
        assert isinstance(part, sympy.Basic)
        return value_formula(part, in_decimals, self._most)

    def _counted(self, formula: m.Formula) -> m.Formula:
        nodes = list(m.printed(formula))
        self.deltas += [node for node in nodes if isinstance(node, m.Delta)]
        self._term_count += 1 + sum(len(node.terms) - 1 for node in nodes if isinstance(node, m.Sum))
        if self._document.for_paper:
            instead = "Take fewer players or claims. `save` and --json have no such limit."
            limits.require(self._term_count, limits.PAPER_TERMS, "terms to typeset", instead)
        return formula


def _token(text: str) -> m.Formula | str:
    """A numeral, a letter with any subscript, or a sign, in the notation that `Math` is given."""
    if text[0].isalpha():
        letter = m.Variable(text[0]) if text[0].isascii() else text[0]
        return m.Written((letter,), below=m.Written((_token(text[2:]),)) if text[2:] else None)
    return m.decimal(text) if text.lstrip("-")[:1].isdigit() else _SIGNS.get(text, text.strip())


class Typesetter:
    """Walks a formula, and gives the pieces between which a line may break. Each format overrides the atoms.

    As it stands it gives plain text, whose length serves as a measure of width.
    """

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
