"""Games that explain a model's prediction at one row."""
