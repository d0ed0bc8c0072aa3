"""Data sets: records that each hold a graph and its texts."""
