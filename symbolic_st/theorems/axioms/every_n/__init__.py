"""Axioms for every number of players at one order, as identities in the size r of a dividend."""
