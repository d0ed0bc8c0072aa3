"""Search, and turning its result into text."""
