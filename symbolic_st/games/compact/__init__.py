"""Games that are given by a few parameters, and need no table of 2^n values."""
