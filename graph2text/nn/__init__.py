"""The networks. Nothing here reads a file or prints.

A tensor is packed, with one row for each real node or token of the batch, unless its shape starts
with `batch`. Only attention pads. The axes are called batch, nodes, tokens, edges, length, beam,
heads, head (one head's size), width and vocabulary.
"""
