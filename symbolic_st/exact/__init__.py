"""Exact values: holding them, reading them from text, and deciding whether two are equal."""
