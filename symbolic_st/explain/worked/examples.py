"""Making a worked example, and saving it."""

import os
from dataclasses import dataclass
from pathlib import Path

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.explain.document import Document, Figure
from symbolic_st.explain.figures.export import svg
from symbolic_st.explain.language import words_for
from symbolic_st.explain.render.html import html
from symbolic_st.explain.render.latex import latex, needs_unicode_engine
from symbolic_st.explain.render.markdown import markdown
from symbolic_st.explain.worked.checker import Checker
from symbolic_st.explain.worked.shap_formula import ShapDerivation
from symbolic_st.explain.worked.theorem_3 import TheoremDerivation
from symbolic_st.formats.files import write_text, write_together
from symbolic_st.games.coalitions import Coalition, class_count, everyone
from symbolic_st.games.game import Game, require_game
from symbolic_st.models.model_game import ModelGame


@dataclass(frozen=True)
class Example:
    """A derivation whose equations have been checked. With `fragment=True` it comes without title and preamble."""

    document: Document
    checked: int
    """How many equalities have sides that take different routes. The others are evaluated too, but not counted."""

    def markdown(self, *, fragment: bool = False) -> str:
        """Markdown without the figures, which need files of their own; `save` writes those."""
        return markdown(self.document, fragment)

    def latex(self, *, fragment: bool = False) -> str:
        return latex(self.document, fragment)

    def html(self, *, fragment: bool = False) -> str:
        return html(self.document, fragment)

    def save(self, path: str | os.PathLike[str], *, fragment: bool = False) -> tuple[str, ...]:
        """Write FILE.md, FILE.tex or FILE.html, and return any notes. Markdown's figures go to FILE-1.svg and so on."""
        target = Path(path)
        suffix, notes = target.suffix.lower(), []
        if suffix == ".md":
            drawings = [block.drawing for block in self.document.blocks if isinstance(block, Figure)]
            names = [f"{target.stem}-{number}.svg" for number in range(1, len(drawings) + 1)]
            figures = [(target.with_name(name), svg(drawing)) for name, drawing in zip(names, drawings, strict=True)]
            write_together(dict([(target, markdown(self.document, fragment, names)), *figures]))
        elif suffix == ".tex":
            write_text(target, text := self.latex(fragment=fragment))
            if needs_unicode_engine(text):
                notes.append(
                    "Some text is in a script that pdflatex cannot set. Compile with xelatex, and a font that has it."
                )
        elif suffix in (".html", ".htm"):
            write_text(target, self.html(fragment=fragment))
        else:
            raise InputError(f"{brief(str(path))} must end in .md, .tex or .html.")
        return tuple(notes)

    def __str__(self) -> str:
        return self.markdown()

    def __repr__(self) -> str:
        return f"<worked example with {self.checked} checked equalities>"

    def _repr_html_(self) -> str:
        return self.html(fragment=True)


def example(game: Game, order: int, coalition: Coalition | None = None, *, language: str = "en") -> Example:
    """Derive the Shapley-Taylor values step by step, following one coalition of `order` players.

    For a `from_model` game at order 1, it explains the SHAP formula instead, for one feature: by default the last.
    With `language="ja"` the sentences and figures are in Japanese, in a translation that a language model wrote.

    >>> from symbolic_st.games import generic
    >>> print(example(generic(3), order=2).markdown().splitlines()[0])
    # The Shapley-Taylor index of order 2 for 3 players
    """
    require_game(game)
    words = words_for(language)
    order = game.roster.order(order)
    _require_room(game, order)
    explains_model = isinstance(game, ModelGame) and order == 1
    chosen = (
        (1 << game.n - 1 if explains_model else everyone(order)) if coalition is None else game.roster.mask(coalition)
    )
    if chosen.bit_count() != order:
        raise InputError(
            f"The coalition to follow needs as many players as the order, {order}; not {game.roster.text(chosen)}."
        )
    derivation: ShapDerivation | TheoremDerivation
    if isinstance(game, ModelGame) and explains_model:
        derivation = ShapDerivation(game, chosen, words)
    else:
        derivation = TheoremDerivation(game, order, chosen, words, only_chosen=coalition is not None)
    blocks = (*derivation.blocks(), derivation.say("closing"))
    document = Document(derivation.title, derivation.naming.players, blocks, words, rounds=True)
    return Example(document, Checker(game, order).check(document))


def _require_room(game: Game, order: int) -> None:
    instead = "values and verify go further."
    limits.require(order, limits.TRACE_MEMBERS, "the order of a worked example", instead)
    if game.sums_by_size(0) is None:
        limits.require(
            min(game.width, 1024) << game.n, limits.EXAMPLE_TERMS, "terms in the table of a worked example", instead
        )
    else:
        limits.require(game.n, limits.EXAMPLE_PLAYERS, "players in a worked example", instead)
    limits.require(
        class_count(game.classes, order), limits.EXAMPLE_VALUES, "distinct values in a worked example", instead
    )
