"""Each kind of result as a document. What is said is decided here, and how it looks in `render`."""
