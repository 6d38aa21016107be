"""Every size limit, in one place.

Work past a limit at the top level is refused. docs/limits.md explains those that have no comment here, and a test keeps
it in step. The limits in the classes refuse nothing.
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


class Default:
    """Where one way to a result gives way to another. The result is the same."""

    LATTICE_PLAYERS = 14  # Up to here the generic game is compared coefficient by coefficient at every order,
    LATTICE_COEFFICIENTS = 2**26  # and past that, if there are no more than so many.
    LITERAL_PLAYERS = 5  # Up to here the method that is easiest to read costs nothing.
    PICKLED_TERMS = 2**18  # Up to here a result is computed in full before it goes to another process.
    WRITTEN_OUT_PLAYERS = 10  # Up to here `verify` writes a compact game out, to check its values.
    GRAPH_PLAYERS = 8  # Up to here chains are counted on a graph, and past it on arrays.
    LONE_COALITIONS = 4  # Up to here chosen coalitions are computed one by one.
    SLAB_PLAYERS = 16  # 2^16 entries, and what is made of them, stay in the processor's cache.
    FOLDED_CELLS = 2**25  # Past this, the limbs of a table are not folded, and are taken one at a time.
    BATCHED_CELLS = 2**15  # Up to here small tables go through the kernel together.
    PASS_SECONDS = 2  # Past this forecast for all of a table's values, the first few are computed one by one.
    CELLS_AS_LIMBS = 2**8  # From here a table of Python integers is cut into machine integers.
    BITS_AS_LIMBS = 384  # Past this, its integers are so long that they are faster whole.
    SHARED_DENOMINATOR_BITS = 1024  # Past this, leaves start a new common denominator.
    DENSE_TREE_PLAYERS = 24  # With more, a coalition meets few of the leaves that share a denominator,
    SPARSE_DENOMINATOR_BITS = 192  # and so they start a new one sooner.
    CELLS_AT_ONCE = 2**20  # Of trial rows, in one call of a model; and of terms, in one step of a batch.
    TREES_AT_ONCE = 25  # Of XGBoost and LightGBM, in one call that checks their routing.
    BATCHED_TERMS_PER_LEAF = 1024  # Past this, a game of trees computes the values of a size one by one.
    BATCHED_SUMS = 2**23  # So it does if a batch would hold more sums than this.
    SCANNED_PLAYERS = 12  # Up to here a compact game finds its largest value by looking at them all.
    COALITIONS_AT_ONCE = 2**20  # Past this, a table's g_S are computed one by one.
    ROW_BATCHES = 16  # Into which the rows of a model are split for an executor.
    TERMS_AS_LAYERS = 32  # Past this, a table is held as one array of forms.


class Effort:
    """How far a search or a safeguard goes."""

    CASES_BEFORE_SEARCH = 24  # Of a claim. If it has more, a counterexample is looked for first.
    CASES_REPLAYED = 32  # Of a claim, for each of which its function is run on a game of numbers.
    ITEMS_TRIED = 6  # After which an iterator in `all` or `any` is left, to see that this changes nothing.
    CORNERS_TRIED = 6  # Of a class of games, for a claim that is not linear.
    RERUNS = 12  # Of an estimator's first sequence of choices, and fewer of the next, to see that it repeats itself.
    REAL_RUNS = 32  # Of an estimator with NumPy's own generator, against which the stand-in is checked.
    FACTORED = 10**6  # The largest denominator of a probability whose logit is split into logarithms of primes.
    SOLVER_ROUNDS = 5  # In which HiGHS is asked, before exact steps take over.
    SHRINKING_SECONDS = 3  # For the counterexample to a claim.
    LISTED_TERMS = 2**18  # In a result whose list of coalitions `verify` goes through.
    PARAMETERS_SOLVED = 8  # In the condition under which a claim holds. Each part such as 2^q counts as one.
    DEGREE_SOLVED = 64  # Of a polynomial there.
    SOLVING_STEPS = 10**6  # Operations on terms, after which a condition is left as it stands.
    NUMBER_FACTORED = 10**24  # To write down the roots of a polynomial.
    CANDIDATES_TRIED = 256  # For the solutions of a condition.
    PARTS_DECIDED = 256  # Linear programs, for the condition of an identity under premises.
    PLAYERS_REPLAYED_IN_FULL = 4  # Up to here a true identity is replayed on every unanimity game.
    STEPS_FOLLOWED = 50_000  # Of a weight's arithmetic, with r as a symbol.
    SIZES_TIED = 8  # Further r at which such a formula is held against the weights that the values use.
    WEIGHTS_SEARCHED = 24  # Up to this n, a weight that cannot be followed is tried for a counterexample.
    PLAYERS_SEARCHED = 5  # The same, for a claim for every n that is no identity in the weights.
    WITNESS_EQUATIONS = 2**16  # Past this, its witness is evaluated on one coalition of each size.
    CLASSES_TRIED = 10  # As the one whose values a wrong result holds.
    NEAR_GAME_SECONDS = 5  # A near game whose logarithms or added predictions would take longer is not tried.
    REPEATS = 4  # Further calls in which a user's function must repeat a counterexample.
    SHRINKING_PARTS = 32  # Into which a counterexample is cut, to drop one at a time.
    SYMBOLS_CONTROLLED = 2**8  # Of the generic game, which each check sees to be distinct.
    VALUES_TIED = 2**12  # Of F, against which `counting` holds g_S at each end.
    ROWS_ABOVE_HEADER = 30  # In which the header of a table is looked for.
    PLAYERS_PERMUTED = 6  # Up to here a diagnosis tries every sequence of the players.
    PLAYERS_FOR_RARER_INDICES = 12  # Up to here a diagnosis tries the generalized values.
    FEWEST_TRAINING_ROWS = 5  # Below this a probe's training data is shrunk no further.
    GENERATED_PROBES = 30  # Drawn at random in one audit.
    DENSE_PROBE_PLAYERS = 10  # In a probe with a dividend for every coalition.
    TABLE_PROBE_PLAYERS = 12  # In a probe that is rounded to a table of doubles.
    FULL_ORDER_PROBE_PLAYERS = 8  # In a probe whose order is n.
    VECTOR_PLAYERS = 34  # In a test vector.
    SUMMED_TRIALS = 256  # Trial rows on which the sum of a model's leaves is checked.
    POINTS_TRIED = 8  # To show that a value with symbols is not zero.
    DENOMINATOR_STEPS = 2**23  # Products of digits, in which a forecast looks for a common denominator.
    BINARY_EXPONENT = 2**22  # Of a number that is enclosed in an interval.
    TRIAL_DIVISION = 10**4  # The largest prime that is split off under a logarithm.
    DIGITS_AGREEING = 4  # At least, before a diagnosis blames the precision.


class Shown:
    """How much is written out before the rest is cut or summed up."""

    WORST_ENTRIES = 5  # Of a judgement.
    FAILED_ROWS = 10  # Whose numbers a judgement of a model lists.
    MEMBERS = 24  # Of a coalition in a message.
    PREDICTIONS = 8  # For each coalition, in a worked example.
    PREDICTIONS_KEPT = 2**20  # By a game from a model, in all.
    EXPRESSION_DEPTH = 12  # Of the operations in one side of a statement. Past this, the side is written out.
    EXPRESSION_SIZE = 2**12  # The same, for the values in it.
    STATEMENT_CHARACTERS = 240  # Of a statement at a prompt.
    PROOF_TERMS = 24  # Of one sum in a printed proof.
    PROOF_CASES = 4  # Of one statement, whose proof is printed.
    PROOF_STATEMENTS = 8  # Of one claim, whose proofs are printed.
    WITNESS_VALUES = 8  # By which a counterexample is described.
    PREVIEW_TERMS = 2**11  # In all the rows of a game or a result that prints itself.
    JOINED_TERMS = 2**10  # Of a value over its common denominator.
    DENOMINATORS_JOINED = 4  # In one value.
    TERMS = 8  # Of one value in a formula.
    NAMED_PLAYERS = 10  # Past this, formulas number the players.
    NAME_LETTERS = 20  # The same, for the letters of all names together.
    EXACT_ALONE = 12  # Characters of a value that gets no decimal beside it.
    DECIMAL_DIGITS = 15  # Of a number that is written as an exact decimal.
    TYPED_DIGITS = 12  # Of a float that is taken to be a numeral which somebody typed.
    DIVISOR_OF_A_DECIMAL = 9999  # In a quotient such as 41.06/3.
    DATA_COLUMNS = 6  # Of the rows that a model is given.
    PLAYERS_IN_F = 6  # Up to here an example writes f out.
    MEMBERS_DRAWN = 5  # Of the S whose derivative an example draws.
    EXAMPLE_ROWS = 16  # In a table that is shown whole.
    EXAMPLE_ROWS_CUT = 12  # In a longer one.
    LEGEND_ROWS = 100  # In the table of short names.
    EXAMPLE_TERMS = 6  # In a sum that is written out.
    CURVE_INTERVALS = 240  # In one curve.
    CHAIN_LINKS = 12  # In a drawn order of arrival.
    CHAIN_MEMBERS = 6  # Of a coalition there.
    EXACT_IN_A_FIGURE = 11  # Characters of a value that is not rounded.
    NAME_IN_A_FIGURE = 120  # Characters of a name.
    MEMBERS_IN_A_FIGURE = 10  # Of a coalition.
    NAMES_IN_A_KEY = 16  # Under a figure.
    LINES_OF_A_LABEL = 3  # Of a bar, past which the chart uses short names.
    WHOLE_LATTICE_PLAYERS = 4  # Past this, only the sub-cube of S is drawn.
    VALUE_IN_THE_STEPPER = 160  # Characters.
    PANELS = 6  # In a figure of curves.
    COMPARISONS = 64  # Of one check, on a page.
    TRACE_TERMS = 32  # In one level of a trace, on a page.
    EXACT_IN_A_FORMULA = 13  # Characters of a number that is not rounded.
    MEMBERS_IN_A_FORMULA = 5  # Of a coalition.
    FRACTION_CHARACTERS = 24  # Above or below the bar. A longer fraction has a slash, so that lines can break.
    CONDITION_IN_A_CELL = 20  # Characters. In a paper, a longer condition stands below the axiom table.
    PADDED_CELL = 48  # Characters to which a column of the terminal is padded.
    SIDES_ON_ONE_LINE = 100  # Characters of two sides together.
    DIFFERENCES = 12  # Between two solutions of the axioms.
    ROWS = 64  # Of a game or a result that prints itself.


def require(size: int, limit: int, what: str, instead: str = "") -> None:
    """Refuse work of this size if it is past the limit. `what` names the thing that is counted."""
    if size > limit:
        raise LimitError(f"{what}: {count_text(size)} is past the limit of {limit:,}. {instead}".rstrip())
