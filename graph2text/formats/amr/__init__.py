"""Meaning representations: AMR, UMR, and the edge lists of published models."""
