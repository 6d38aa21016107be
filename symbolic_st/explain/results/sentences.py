"""What several kinds of results say alike: of values, conditions and counterexamples."""

from collections.abc import Iterable, Iterator, Sequence

from symbolic_st.exact.convert import Value, export
from symbolic_st.explain.document import Block, ExactValue, Inline, Phrase, Rounded, Table, phrase, say
from symbolic_st.explain.formula import Variable
from symbolic_st.explain.generic_values import GenericValues
from symbolic_st.explain.notation import approximation, condition_parts
from symbolic_st.games.coalitions import by_size
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.theorems.verdict import Check, Witness

_INSTEAD = {
    "=": "not", "!=": "the same as", ">=": "which is less than", "<=": "which is more than",
    ">": "which is not more than", "<": "which is not less than",
}  # fmt: skip


def value_phrase(value: Value, in_decimals: bool = False) -> Phrase:
    """The exact value, and a decimal if that is hard to take in."""
    exact, decimal = ExactValue(value, in_decimals), approximation(value, in_decimals=in_decimals)
    return phrase(exact, " ≈ ", Rounded(decimal)) if decimal else phrase(exact)


def condition_phrase(condition: Value) -> Phrase:
    return Phrase(tuple(part if isinstance(part, str) else ExactValue(part) for part in condition_parts(condition)))


def witness_phrase(witness: Witness, check: Check) -> Phrase:
    start = f"On {witness.description}, {witness.subject} is "
    if witness.relation == "is":
        return phrase(f"{start}false.")
    left, right = (value_phrase(side, check.in_decimals) for side in (witness.left, witness.right))
    parts: list[Inline] = [start, left, f" ({check.sides[0]}), {_INSTEAD[witness.relation]} "]
    parts += [right, f" ({check.sides[1]})."]
    for place, (symbol, value) in enumerate(witness.point.items()):
        parts += [", " if place else " They differ at ", ExactValue(symbol), " = ", ExactValue(value)]
    return phrase(*parts, "." if witness.point else "")


def dividend_tables(games: Sequence[Game], description: str, role: str) -> Iterator[Block]:
    """Of the games whose dividends the description only counts. A reader of a paper cannot look them up."""
    for place, game in enumerate(games, 1):
        if isinstance(game, DividendGame) and f"a game with {len(game.dividends)} dividends" in description:
            rows = tuple(
                (phrase(game.roster.text(carrier)), ExactValue(export(game.dividends[carrier])))
                for carrier in sorted(game.dividends, key=by_size)
            )
            which = f"Game {place}" if len(games) > 1 else "The game"
            yield say(f"{which} {role} has these dividends. All others are 0.")
            yield Table(("coalition", "dividend"), rows)


def renamed_games(values: GenericValues) -> Iterator[Block]:
    for short_name, name in values.renamed:
        yield say(Variable(short_name), f" stands for the game {name}.")


def names_in(checks: Iterable[Check]) -> tuple[str, ...]:
    """Those of the claims, the indices and the players."""
    return tuple({str(name) for check in checks for name in (check.claim, check.index or "", *check.players)})
