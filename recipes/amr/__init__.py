"""The corpus and the scores of en-amr."""
