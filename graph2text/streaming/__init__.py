"""Inputs of any length, and output that can be resumed. It needs no torch."""
