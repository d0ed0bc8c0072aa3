"""Vocabularies, the prepared corpus on disk, and batches."""
