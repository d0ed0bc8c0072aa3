"""Text from templates and rules. It needs no torch."""
