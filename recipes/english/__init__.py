"""Builds the dictionary of English words that the package ships."""
