"""Reading a task's inputs, vocabularies, and items on disk and in batches."""
