"""Worked examples: derivations as data, each equation of which is checked before it can be printed."""
