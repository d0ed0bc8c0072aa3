"""Free corpora, from their sources to the folders that the recipes read. No torch."""
