"""Holding the numbers that were read against the exact values: the allowance, the comparison, the diagnosis."""
