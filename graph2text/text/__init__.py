"""Words, spacing and edit scripts. Nothing here knows a task or a model."""
