"""The checker of format version 1: Flan-T5, asked a sentence for each triple. It is only ever loaded."""
