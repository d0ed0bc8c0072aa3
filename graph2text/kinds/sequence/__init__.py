"""The `sequence` kind of model: HetGT from scratch, which writes a text piece by piece."""
