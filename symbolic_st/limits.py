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
STEP_PLAYERS = 10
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


def require(size: int, limit: int, what: str, instead: str = "") -> None:
    """Refuse work of this size if it is past the limit. `what` names the thing that is counted."""
    if size > limit:
        raise LimitError(f"{what}: {count_text(size)} is past the limit of {limit:,}. {instead}".rstrip())
