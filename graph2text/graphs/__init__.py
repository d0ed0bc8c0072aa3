"""From a Graph to a model's input: simplification, placeholders, the Levi graph and the heterograph."""
