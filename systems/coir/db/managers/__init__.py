"""One manager for each kind of asset."""
