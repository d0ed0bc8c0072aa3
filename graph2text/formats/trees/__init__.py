"""Dependency trees, from treebanks, parsers and Python objects."""
