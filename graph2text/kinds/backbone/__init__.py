"""The `backbone` kind of model: HetGT inside a pretrained T5."""
