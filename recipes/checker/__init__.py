"""The samples, the training and the scores of en-check."""
