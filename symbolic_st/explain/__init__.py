"""Results and worked examples become documents, and each format in `render` writes those."""
