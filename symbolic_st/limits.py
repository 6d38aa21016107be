"""Every size limit, in one place. docs/limits.md gives the reasons, and a test keeps it in step."""

from symbolic_st.errors import LimitError, count_text

# One value
EXPRESSION_LENGTH = 1_000_000
EXPRESSION_DEPTH = 50
EXPRESSION_TERMS = 4_000
EXPRESSION_WORK = 50_000
NUMBER_DIGITS = 100_000
EXPONENT = 100_000
ROOT_DIGITS = 300

# Games and files
PLAYERS = 5_000
ARRAY_PLAYERS = 24
TABLE_PLAYERS = 20
TABLE_BITS = 2**33
GENERIC_TABLE_PLAYERS = 16
SYMMETRIC_PLAYERS = 1_500
GLOVE_PLAYERS = 400
AIRPORT_PLAYERS = 250
VOTING_WORK = 2**26
PREDICTIONS = 2**28
FILE_BYTES = 2**27
ARCHIVE_BYTES = 2**30
TREE_FACTORS = 2**23

# Methods of verification
LITERAL_PLAYERS = 8
LATTICE_PLAYERS = 20
LATTICE_COEFFICIENTS = 2**26
SYMMETRY_PLAYERS = 1_000
GENERIC_VALUES_PLAYERS = 7
STEP_PLAYERS = 10
STEP_TERMS = 4
SYMBOLIC_STEP_PLAYERS = 8
VERIFY_SECONDS = 900
FIT_UNKNOWNS = 180
AXIOM_EQUATIONS = 2**20
UNIQUENESS_PLAYERS = 7
CONJECTURE_PLAYERS = 10
FUNCTION_PLAYERS = 7
AUDIT_PLAYERS = 200
PROBE_COALITIONS = 2**16
SHRINKING_TRIES = 400

# Output
OUTPUT_TERMS = 2**20
SHOWN_TERMS = 2**18
DERIVATIVE_MEMBERS = 20
POLYNOMIAL_TERMS = 2**16
GRAPH_PLAYERS = 16
TRACE_MEMBERS = 10
EXAMPLE_TERMS = 2**20
EXAMPLE_PLAYERS = 400
EXAMPLE_VALUES = 2**16
DIGITS = 10_000


class Default:
    """Where one way to a result gives way to another. The result is the same."""

    LITERAL_PLAYERS = 5  # Up to here the method that is easiest to read costs nothing.
    WRITTEN_OUT_PLAYERS = 10  # Up to here `verify` writes a compact game out, to check its values.


class Effort:
    """How far a search or a safeguard goes."""

    LISTED_TERMS = 2**18  # In a result whose list of coalitions `verify` goes through.
    PARAMETERS_SOLVED = 4  # In the condition under which an axiom holds.
    PLAYERS_REPLAYED_IN_FULL = 4  # Up to here a true identity is replayed on every unanimity game.
    REPEATS = 4  # Further calls in which a user's function must repeat a counterexample.
    SHRINKING_PARTS = 32  # Into which a counterexample is cut, to drop one at a time.
    SYMBOLS_CONTROLLED = 2**8  # Of the generic game, which each check sees to be distinct.
    VALUES_TIED = 2**12  # Of F, against which `counting` holds g_S at each end.


def require(size: int, limit: int, what: str, instead: str = "") -> None:
    """Refuse work of this size if it is past the limit. `what` names the thing that is counted."""
    if size > limit:
        raise LimitError(f"{what}: {count_text(size)} is past the limit of {limit:,}. {instead}".rstrip())
