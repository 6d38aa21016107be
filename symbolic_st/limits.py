"""The limits that users can meet. Work past one is refused. A constant that only tunes some code stands beside it.

docs/limits.md explains those that have no comment here, and a test keeps it in step.
"""

from symbolic_st.errors import LimitError, count_text

# The time of one job, unless the user raises it
SECONDS = 60
SWEEP_JOBS = 15

# One value
EXPRESSION_LENGTH = 1_000_000  # Characters in one value.
EXPRESSION_DEPTH = 50  # Nested brackets and powers.
EXPRESSION_TERMS = 4_000  # Terms of one product or power, multiplied out.
EXPRESSION_WORK = 50_000  # Steps to multiply one value out, beyond ten for each character.
NUMBER_DIGITS = 100_000  # Digits of a number that is read.
EXPONENT = 100_000  # An exponent.
ROOT_DIGITS = 300  # Digits under a root or a logarithm, which have to be factored.
GAMMA_ARGUMENT = 20_000  # The number in an argument of gamma, beta or binomial.

# Games and files
PLAYERS = 5_000
ARRAY_PLAYERS = 24
TABLE_PLAYERS = 20
TABLE_BITS = 2**33  # Cells times the bits that each needs over a common denominator.
GENERIC_TABLE_PLAYERS = 16
SYMMETRIC_PLAYERS = 1_500
GLOVE_PLAYERS = 400
VOTING_PLAYERS = 40
VOTING_TABLE = 2**31
ROUNDED_TOTALS = 2**19  # Different totals of half the weights of a vote, where those are rounded floats.
PREDICTIONS = 2**28
FILE_BYTES = 2**27
ARCHIVE_BYTES = 2**30  # An npz, unpacked.
WORKBOOK_BYTES = 2**26  # An .xlsx workbook, unpacked.
WORKBOOK_CELLS = 2**22  # Cells in one of its sheets, with the blank ones between them.
TREE_FACTORS = 2**23  # Features on the paths to leaves in a game of trees, counted while it is built.
KEY_READINGS = 64  # Ways to split the text of one coalition into the game's labels.
UNION_LEVELS = 100  # Of nested unions.

# Methods of verification
CHECKS = 50_000  # In one call of `verify`.
LITERAL_PLAYERS = 8
LATTICE_PLAYERS = 20
SYMMETRY_PLAYERS = 1_000
GENERIC_VALUES_PLAYERS = 7  # Generic players whose values `verify` writes out; past that it checks their weights.
STEP_PLAYERS = 10
STEP_TERMS = 4  # Terms that count as few.
SYMBOLIC_STEP_PLAYERS = 8
FIT_UNKNOWNS = 180
LISTED_DEFINITION_PLAYERS = 10
SYMBOLIC_WEIGHT_PLAYERS = 4
AXIOM_EQUATIONS = 2**20  # For one axiom: n times the coalitions times the games tried.
UNIQUENESS_PLAYERS = 7
EVERY_N_ORDER = 12
EVERY_N_THRESHOLD = 2_000
EVERY_N_TERMS = 400  # Of a formula in r, and its exponents. Past this a claim is undecided.
CONJECTURE_PLAYERS = 10
CONJECTURE_GAMES = 4  # Games in one claim.
CONDITION_TERMS = 2**18  # Terms in the conditions of a class of games.
CASES = 2_000
CASE_DEPTH = 150  # Cases within cases.
FUNCTION_PLAYERS = 7
AUDIT_PLAYERS = 200
ESTIMATOR_PLAYERS = 64
PROBE_COALITIONS = 2**16  # Coalitions in one probe; an audit leaves larger probes out.
CHOICE_SEQUENCES = 20_000  # Of the random choices of an estimator whose exact mean is taken.
EXPECTATION_SECONDS = 20  # For that mean on one game. It is less than the time after which a backend counts as hung.
ESTIMATOR_ORDER = 6  # In the audit of an estimator.
SHRINKING_TRIES = 400  # Simpler cases that are tried for one counterexample.
REQUEST_PLAYERS = 16  # Players in the table that `audit --command` sends to a program.
CHAIN_PLAYERS = 20  # Players whose chains are counted node by node: 20! is below 2^63.
DRAWN_PLAYERS = 5  # Players in a drawn lattice.

# Output
OUTPUT_TERMS = 2**20
SHOWN_TERMS = 2**18  # Terms that `--show` keeps for one claim.
DERIVATIVE_MEMBERS = 20  # Players in the S of δ_S.
POLYNOMIAL_TERMS = 2**16  # Terms of f, written out.
GRAPH_PLAYERS = 16  # Players in `subset_lattice`.
TRACE_MEMBERS = 10  # Players in a traced S, and the order of a worked example.
EXAMPLE_TERMS = 2**20
EXAMPLE_PLAYERS = 400
EXAMPLE_VALUES = 2**16  # Values in a worked example, counting those of alike players once.
PAPER_TERMS = 2**14
DIGITS = 10_000  # `--digits`.


def require(size: int, limit: int, what: str, instead: str = "") -> None:
    """Refuse work of this size if it is past the limit. `what` names the thing that is counted."""
    if size > limit:
        raise LimitError(f"{what}: {count_text(size)} is past the limit of {limit:,}. {instead}".rstrip())
