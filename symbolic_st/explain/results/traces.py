"""The trace of a derivative."""

from collections.abc import Iterator, Sequence

import sympy

from symbolic_st.calculus.derivative import DeltaTerm
from symbolic_st.explain.document import Branch, Document, Unfolding
from symbolic_st.explain.notation import delta_text, value_text
from symbolic_st.explain.tracing import Step, Trace
from symbolic_st.games.coalitions import Player, set_text


def trace_document(trace: Trace, digits: int | None = None) -> Document:
    def remarks(step: Step) -> Iterator[str]:
        if step.children:
            yield f"split by player {step.peeled}, who joins along {_edges_text(step, trace.players)}"
        if (not step.children or step.value.is_number) and not _is_own_symbol(step):
            name = delta_text(step.coalition, step.at, trace.players)
            yield f"[{name} = {value_text(step.value, digits, trace.in_decimals)}]"

    def branch(step: Step) -> Branch:
        term = DeltaTerm(sympy.Integer(step.sign), step.coalition, step.at)
        return Branch(term, tuple(remarks(step)), tuple(map(branch, step.children)))

    value = None if all(map(_is_own_symbol, trace.leaves)) else trace.value
    leaf_values = tuple(leaf.value for leaf in trace.leaves)
    unfolding = Unfolding(branch(trace.root), value, digits, trace.in_decimals, leaf_values)
    return Document("A derivative, term by term", trace.players, (unfolding,))


def _edges_text(step: Step, players: Sequence[Player]) -> str:
    shown = ", ".join(" → ".join(set_text(p for p in players if p in node) for node in edge) for edge in step.edges[:2])
    return f"{shown} and {len(step.edges) - 2} more edges" if len(step.edges) > 2 else shown


def _is_own_symbol(step: Step) -> bool:
    """Whether the value only repeats the step's name, as on the generic game."""
    return bool(step.value.is_Symbol and step.value.name.startswith("F("))
