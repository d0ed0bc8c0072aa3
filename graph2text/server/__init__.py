"""Models and the check behind HTTP. It needs the `serve` extra; docs/python.md describes it.

request -> guard -> app -> service (reads its graphs) -> batching -> work (one call for many requests)
"""
