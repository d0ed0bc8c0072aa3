"""Writing again the texts that fail the check."""
