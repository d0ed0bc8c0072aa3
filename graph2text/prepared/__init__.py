"""The prepared corpus: making it from users' files, and opening it."""
