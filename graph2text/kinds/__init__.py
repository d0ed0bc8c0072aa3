"""The kinds of trained model, and the interface that they share."""
