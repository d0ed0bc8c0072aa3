"""What a text must say of its graph, the checks of that, and repair."""
