"""The part that must be trusted. It imports no argument, and knows no closed form."""
