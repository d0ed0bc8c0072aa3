"""Opening users' files: bytes, lines, archives, and the limits on each."""
