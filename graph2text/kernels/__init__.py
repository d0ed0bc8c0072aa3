"""Arithmetic that Numba compiles for the CPU in hand. It works on NumPy arrays, and lets other threads run.

A kernel computes each row alone and in a fixed order, so no result depends on the other rows of a batch.
"""
