"""The demos' synthetic corpora, each from a seeded grammar."""
