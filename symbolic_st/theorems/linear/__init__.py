"""Linear programs: HiGHS suggests an answer in floats, which is then made exact and checked."""
