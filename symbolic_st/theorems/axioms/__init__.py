"""Claims about any index: the axioms, its definitions, and the indices that some axioms characterise."""
