"""Auditing an explainer of models: `explain(model, x, background, order)`."""
