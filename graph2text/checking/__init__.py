"""What a text must say of its graph, and the checks of that."""
