"""Typed values, their units, and how text is read as one."""
