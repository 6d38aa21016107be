"""The theorems for every n and k. They are stated and proved in `coq/`; `python -m proofs --kernel` checks them."""
