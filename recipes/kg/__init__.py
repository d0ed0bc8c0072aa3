"""The corpus of en-kg's network."""
