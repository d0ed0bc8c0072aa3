"""The `tree` kind of model, after Du and Black 2019: it orders a tree's words and inflects them."""
