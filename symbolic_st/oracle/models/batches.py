"""Some rows of X with all that is needed to judge them, here or in another process."""

from dataclasses import dataclass

from symbolic_st import forecast
from symbolic_st.games.data import Table
from symbolic_st.games.game import Game
from symbolic_st.oracle.judging.comparison import reference_for
from symbolic_st.oracle.judging.row_verdict import measure_row
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.judging.verdict import JudgedRow, judged_row
from symbolic_st.oracle.models.games import ModelGames
from symbolic_st.oracle.reading.rows import OutputRow


@dataclass(frozen=True)
class RowBatch:
    games: ModelGames
    start: int
    """The number of its first row in X."""
    table: Table
    results: list[list[OutputRow]]
    """By row, then by class."""
    terms: Terms
    order: int
    time_limit: float
    """The caller's, which a worker does not inherit."""


def judge_batch(batch: RowBatch) -> list[list[JudgedRow]]:
    """By row, then by class. Each game is dropped before the next is built."""
    judged = []
    with forecast.time_limit(batch.time_limit):
        for offset, results in enumerate(batch.results):
            x, number = batch.table.row(offset), batch.start + offset
            pairs = zip(batch.games.judged, results, strict=True)
            judged.append([_judged(batch.games.game(x, number, output), row, batch) for output, row in pairs])
    return judged


def _judged(game: Game, row: OutputRow, batch: RowBatch) -> JudgedRow:
    reference = reference_for(game, batch.terms, batch.order)
    return judged_row(measure_row(reference, row, batch.terms, batch.order), row, 1, game)
