"""Values that are keyed by coalition: mappings, shapiq's objects and result files."""

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import count_up_to, mask_of, up_to
from symbolic_st.games.roster import Roster
from symbolic_st.oracle.reading.names import Matcher, is_bias_name, matcher_for, members_of
from symbolic_st.oracle.reading.rows import OutputCell, OutputRow


def read_mapping(source: Reported, roster: Roster, order: int, conventions: frozenset[str]) -> OutputRow:
    limits.require(count_up_to(roster.n, order), limits.OUTPUT_TERMS, "coalitions to compare")
    row = OutputRow()
    if source.n not in (None, roster.n):
        row.problems.append(f"The result says that there are {source.n} players, and the game has {roster.n}.")
    if source.players is not None and set(map(str, source.players)) != set(map(str, roster.labels)):
        row.problems.append(f"The result is for the players {brief(list(source.players))}.")
    _read_entries(row, source, roster, order, conventions)
    if not source.entries and source.lowest is None:
        row.problems.append("The result is empty.")
    lowest = order if "top-order" in conventions else source.lowest or 0
    if source.partial:
        row.not_compared.append("the coalitions that were not asked for")
    else:
        _add_absent_coalitions(row, source, roster.n, order, lowest)
    if lowest > 1:
        row.not_compared.append(f"coalitions of fewer than {lowest} players that the result leaves out")
    if source.baseline_value is not None:
        row.cells.append(OutputCell(0, source.baseline_value, is_bias=True, is_baseline_value=True))
    return row


def _read_entries(row: OutputRow, source: Reported, roster: Roster, order: int, conventions: frozenset[str]) -> None:
    entries = []
    for written, value in source.entries or []:
        if is_bias_name(written, roster):
            row.cells.append(OutputCell(0, value, is_bias=True))
        else:
            entries.append((members_of(written, roster), value))
    integers = "labels" if source.players is not None else source.integers
    matcher = matcher_for([member for key, _ in entries for member in key], roster, integers, conventions)
    row.notes.append(matcher.note)
    outside, has_higher_orders = [], False
    for key, value in entries:
        members = {position for member in key if (position := matcher.position(member)) is not None}
        is_coalition = len(members) == len(key)  # Each member is a player, and none is named twice.
        if is_coalition and len(key) <= order:
            row.cells.append(OutputCell(mask_of(members), value))
        elif is_coalition and len(key) <= (source.order or 0):
            has_higher_orders = True
        elif not is_coalition and source.is_from_frame:
            raise InputError(
                f"The result names {brief(key[0] if len(key) == 1 else key)}, which is no player or coalition of "
                f"{roster.text(roster.everyone)}. Give the game and the result the same names."
            )
        else:
            outside.append(key)
    if has_higher_orders:
        row.not_compared.append(f"coalitions of more than {order} players")
    if outside:
        verb = f"and {len(outside) - 1} more are" if len(outside) > 1 else "is"
        problem = f"The key {brief(outside[0])} {verb} outside a game of {roster.n} players at order {order}."
        labels = Matcher(roster, by_label=True)
        are_labels = all(labels.position(member) is not None for key in outside if len(key) <= order for member in key)
        if are_labels and not matcher.by_label and len(outside[0]) <= order:
            problem += " If the keys are labels, state the convention by-label."
        row.problems.append(problem)


def _add_absent_coalitions(row: OutputRow, source: Reported, n: int, order: int, lowest: int) -> None:
    """Each is read as zero, and is missing unless the source drops zeros. ∅ is added only if the source covers it."""
    held = {cell.coalition for cell in row.cells}
    smallest = lowest if source.lowest == 0 else max(lowest, 1)
    for coalition in up_to(n, order):
        if coalition not in held and coalition.bit_count() >= smallest:
            row.cells.append(OutputCell(coalition, 0, missing=source.lowest is None))
