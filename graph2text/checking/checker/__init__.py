"""The trained checker, which reads a passage with some triples. Its modules import torch."""
