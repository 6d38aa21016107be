"""Game and result files."""
