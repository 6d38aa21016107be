"""How one example writes its players, its numbers and its own words, above all in its figures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic_st import limits
from symbolic_st.exact.text import printable, rational_text, readable
from symbolic_st.explain.figures.drawing import INNER_WIDTH, Text
from symbolic_st.explain.figures.lettering import minus, text, width
from symbolic_st.explain.language import ENGLISH, Words
from symbolic_st.games.coalitions import positions, set_text


@dataclass(frozen=True)
class Wording:
    short_names: tuple[str, ...]
    """Those of the formulas. They always fit, and `key` explains them."""
    full_names: tuple[str, ...]
    words: Words = ENGLISH
    in_decimals: bool = False

    def short_set(self, coalition: int) -> str:
        return self._set(self.short_names, coalition, limits.Shown.MEMBERS_IN_A_FIGURE)

    def full_set(self, coalition: int) -> str:
        return self._set(self.full_names, coalition, limits.Shown.MEMBERS)

    def _set(self, names: Sequence[str], coalition: int, most: int) -> str:
        """All its members, or the first three, a count and the last."""
        members = [names[player] for player in positions(coalition)]
        if len(members) > most:
            members[3:-1] = [self.words.text("more_between", count=len(members) - 4)]
        return set_text(members)

    def explained(self, player: int) -> str:
        """The short name, with the full one if that differs. Of a huge name only the ends are kept."""
        short, full = self.short_names[player], printable(self.full_names[player])
        if len(full) > limits.Shown.NAME_IN_A_FIGURE:
            half = limits.Shown.NAME_IN_A_FIGURE // 2
            full = f"{full[:half]}…{full[-half:]}"
        return short if short == full else f"{short} = {full}"

    def key(self, players: Iterable[int]) -> list[Text]:
        """The lines that say for whom these short names stand. A document has the whole list in a table."""
        renamed = [player for player in sorted(players) if self.short_names[player] != self.full_names[player]]
        lines: list[str] = []
        for entry in map(self.explained, renamed[: limits.Shown.NAMES_IN_A_KEY]):
            if lines and width(joined := f"{lines[-1]}; {entry}") <= INNER_WIDTH:
                lines[-1] = joined
            else:
                lines.append(entry)
        if (left_out := len(renamed) - limits.Shown.NAMES_IN_A_KEY) > 0:
            lines.append(self.words.text("more_players", count=left_out))
        return [text(line) for line in lines]

    def number(self, value: Fraction) -> str:
        """The exact value if it is short, or else a rounded one.

        >>> [Wording((), ()).number(value) for value in (Fraction(-1, 3), Fraction(2, 3 * 10**400))]
        ['−1/3', '≈ 6.667e−401']
        """
        exact = rational_text(value, self.in_decimals)
        is_plain = "." in exact or len(exact) <= limits.Shown.EXACT_IN_A_FIGURE
        if self.in_decimals and "/" in exact:
            is_plain = False
        return minus(exact if is_plain else "≈ " + readable(value, 4))

    def equals(self, value: Fraction) -> str:
        shown = self.number(value)
        return f" {shown}" if shown.startswith("≈") else f" = {shown}"
