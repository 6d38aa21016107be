"""Claims that users write as functions of a game, and the opaque values on which those functions are run."""
