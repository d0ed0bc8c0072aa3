"""Graphs and plots as SVG. Nothing here imports torch."""
