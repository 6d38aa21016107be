"""Judging all that a backend said of a model: every row and every class."""
