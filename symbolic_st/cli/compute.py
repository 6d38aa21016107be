"""The commands that compute something of a game."""

import click

from symbolic_st.cli import options
from symbolic_st.cli.options import Source


@click.command()
@options.game_source
@click.option("-k", "--order", type=int, help=options.ORDER)
@click.option("--index", default="STII", metavar="NAME", help=f"The default is STII. {options.INDEX_NAMES}")
@click.option("--coalition", multiple=True, metavar="S", help="Compute only this coalition, such as 1,2. Repeatable.")
@options.digits
@options.printed_form
@options.time_limit
def values(
    source: Source, order: int | None, index: str, coalition: tuple[str, ...], digits: int | None, form: str
) -> None:
    """Print the exact values of an index.

    GAME is a table (CSV or .xlsx) or a JSON file.
    """
    from symbolic_st.calculus.derivative import in_dividends
    from symbolic_st.explain.render.plain_text import text
    from symbolic_st.explain.results.value_tables import expansions_document, table_document
    from symbolic_st.formats.coalition_text import typed_coalition
    from symbolic_st.formats.loading import values_document
    from symbolic_st.games.table import GenericGame
    from symbolic_st.indices.interactions import interactions

    game = source.game()
    chosen = [typed_coalition(typed, game.roster) for typed in coalition]
    result = interactions(game, index, order, coalitions=chosen or None)
    title = f"{result.index} of order {result.order}"
    if form == "json":
        options.finish(values_document(result, digits))
    elif form != "text":
        options.finish(options.written(result, form, digits))
    elif isinstance(game, GenericGame):
        rows = {
            game.roster.members(c): in_dividends(game.functional(result.at(c)), game.roster) for c in result.masks()
        }
        options.finish(text(expansions_document(title, rows, game.players)))
    else:
        options.finish(text(table_document(title, dict(result.items()), game.in_decimals, digits)))


@click.command()
@options.game_source
@click.option(
    "--coalition",
    required=True,
    metavar="S",
    help="The players by whom to differentiate, such as 1,2, in this sequence.",
)
@click.option("--at", default="", metavar="T", help="The coalition at which to take the derivative. The default is ∅.")
@options.digits
@options.printed_form
def trace(source: Source, coalition: str, at: str, digits: int | None, form: str) -> None:
    """Take the derivative δ_S F(T) apart, term by term.

    Each step replaces one derivative by two smaller ones, until only values of the game are left.
    """
    from symbolic_st.explain import tracing
    from symbolic_st.explain.json_output import trace_json
    from symbolic_st.explain.render.plain_text import text
    from symbolic_st.explain.tracing import trace_document
    from symbolic_st.formats.coalition_text import typed_coalition

    game = source.game()
    members = typed_coalition(coalition, game.roster)
    steps = tracing.trace(game, members, typed_coalition(at, game.roster), peel=members)
    if form == "json":
        options.finish(trace_json(steps, digits))
    else:
        options.finish(text(trace_document(steps, digits)) if form == "text" else options.written(steps, form, digits))


@click.command()
@options.game_source
@click.option("-k", "--order", type=int, required=True, help="The order.")
@click.option("--coalition", metavar="S", help="The coalition of k players to follow. Without it, the first.")
@click.option(
    "-o", "--output", metavar="FILE", help="Write FILE.md, FILE.tex or FILE.html. Without it, Markdown is printed."
)
@click.option("--fragment", is_flag=True, help="Leave out the title and the preamble, to paste it into a document.")
@click.option(
    "--lang",
    "language",
    type=click.Choice(["en", "ja"], case_sensitive=False),
    default="en",
    help="The language of the sentences and figures: English (the default) or Japanese.",
)
@options.time_limit
def example(
    source: Source, order: int, coalition: str | None, output: str | None, fragment: bool, language: str
) -> None:
    """Write a derivation whose every equation is checked."""
    from symbolic_st.explain.worked import examples
    from symbolic_st.formats.coalition_text import typed_coalition

    source.require_other_file(output)
    game = source.game()
    followed = None if coalition is None else typed_coalition(coalition, game.roster)
    worked = examples.example(game, order, followed, language=language)
    if output is None:
        options.finish(worked.markdown(fragment=fragment).rstrip())
    else:
        for note in worked.save(output, fragment=fragment):
            click.echo(f"note: {note}", err=True)
