"""Models and the check behind HTTP. It needs the `serve` extra; docs/python.md describes it.

connections -> guard -> app -> service, or file_service for a whole file -> batching -> work
"""
