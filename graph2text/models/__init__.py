"""Models on disk: their folders, their export, and finding them by name."""
