"""The proof of an inequality, as a sum of multiples of the premises; and sharp bounds."""

from collections.abc import Iterator, Sequence

from symbolic_st import limits
from symbolic_st.exact.form import Scalar
from symbolic_st.exact.text import exact_text, rational_text
from symbolic_st.explain.document import Block, Document, Table, say
from symbolic_st.explain.notation import delta_text, signed_sum, value_text
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.theorems.conjectures.bounds import Bounds
from symbolic_st.theorems.proof import Condition, Derivation, Proof, Statement
from symbolic_st.theorems.witnesses import described


def proof_blocks(proof: Proof) -> Iterator[Block]:
    """An identity that holds term by term has nothing to show."""
    numbered = [(number, each) for number, each in enumerate(proof.statements, 1) if each[1]]
    for number, (statement, derivations) in numbered[: limits.Shown.PROOF_STATEMENTS]:
        place = f"Statement {number}: " if len(proof.statements) > 1 else ""
        for derivation in derivations:
            yield from _derivation(place, statement, derivation, proof)
    if (left_out := len(numbered) - limits.Shown.PROOF_STATEMENTS) > 0:
        yield say(f"The certificate has the proofs of {left_out} more statements.")


def _derivation(place: str, statement: Statement, derivation: Derivation, proof: Proof) -> Iterator[Block]:
    is_reversed = statement.relation == "<=" or derivation.sign < 0
    difference = "right - left" if is_reversed else "left - right"
    rows = [
        (
            rational_text(multiple),
            "×",
            _condition(each, proof),
            "= 0" if each.is_equation else "≥ 0",
            f"({each.source})",
        )
        for multiple, each in derivation.multiples
    ]
    if not rows:
        yield say(f"{place}{difference} = {rational_text(derivation.spare)} in every game.")
        return
    spare = f"{rational_text(derivation.spare)} plus " if derivation.spare else ""
    yield say(f"{place}{difference} is {spare}the sum of these multiples, so it is not negative:")
    shown = rows[: limits.Shown.PROOF_TERMS]
    header = ("multiple", "", "of", "", "by")
    yield Table(header, tuple(shown), left_out=len(rows) - len(shown), reads_as_lines=True)


def _condition(condition: Condition, proof: Proof) -> str:
    members, players = proof.roster.members, proof.roster.labels
    terms = [
        (weight, delta_text(members(coalition), members(at), players, proof.games[game]))
        for weight, (game, coalition, at) in condition.terms
    ]
    if len(terms) > limits.Shown.PROOF_TERMS:
        return f"[the larger side of {condition.source}, less the smaller]"
    parts = [(weight < 0, _multiple(weight, text)) for weight, text in terms]
    if condition.constant:
        parts.append((condition.constant < 0, rational_text(condition.constant).lstrip("-")))
    return signed_sum(parts) if len(parts) == 1 else f"[{signed_sum(parts)}]"


def _multiple(weight: Scalar, text: str) -> str:
    return text if weight in (1, -1) else f"{rational_text(weight).lstrip('-')} {text}"


def bounds_document(bounds: Bounds) -> Document:
    ends = (("least", bounds.low, bounds.low_game), ("greatest", bounds.high, bounds.high_game))
    rows = tuple(
        (word, value_text(value), f"on {_games(game, bounds.names)}") if game else (word, exact_text(value), "")
        for word, value, game in ends
    )
    table = Table(("bound", "value", "reached"), rows, reads_as_lines=True)
    return Document("Bounds", (), (say(f"Sharp bounds for {bounds.scope}:"), table))


def _games(games: Game | tuple[Game, ...], names: Sequence[str]) -> str:
    each = games if isinstance(games, tuple) else (games,)
    return described([game for game in each if isinstance(game, DividendGame)], names)
