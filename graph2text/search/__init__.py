"""Beam search, sampling and constraints, over anything that scores the next piece."""
