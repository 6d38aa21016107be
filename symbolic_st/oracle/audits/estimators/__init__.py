"""Backends that sample: their exact mean, and whether they converge."""
