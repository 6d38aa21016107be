"""Theorem 3 and efficiency: the statement, then one file for each method that checks it."""
