"""Metrics and significance. Nothing here imports torch."""
