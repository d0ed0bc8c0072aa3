"""What builds and scores the ready model en-ud."""
