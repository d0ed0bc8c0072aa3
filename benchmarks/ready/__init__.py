"""What the ready models learn from."""
