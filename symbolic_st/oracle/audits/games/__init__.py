"""Auditing a backend that takes a game: `backend(value_function, n, order)`."""
