"""Arguments that hold for every n and k. Run them with ``python -m proofs``."""
