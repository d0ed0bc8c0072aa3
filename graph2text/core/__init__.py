"""What every layer shares: graphs, the user's error, storage, trust and devices."""
