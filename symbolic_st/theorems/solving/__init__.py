"""Equations in real parameters: algebra finds finitely many candidates, and each is put in and checked."""
