"""Claims, the methods that check them, and verdicts."""
