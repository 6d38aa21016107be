"""Interaction indices: one declaration each, and the exact result."""
