"""The ready models of graph2text, one folder each. `g2t models` lists them."""
