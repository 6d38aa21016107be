"""The one way to run a user's function on unknowns: values of games, sizes of coalitions, and parameters."""
