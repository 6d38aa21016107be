"""Reading a backend's result. `results.py` is the way in."""
