"""Discrete derivatives, the subset lattice, orders of arrival and the multilinear extension."""
