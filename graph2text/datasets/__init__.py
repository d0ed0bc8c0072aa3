"""Corpora: free ones to download, and the demos' synthetic ones. It needs no torch."""
