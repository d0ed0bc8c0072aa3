"""What trains a published or ready model: scripts and corpus builders."""
