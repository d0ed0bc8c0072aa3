"""Tables, with one entity or one triple a row."""
