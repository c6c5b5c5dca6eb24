"""All that comes between two nights."""
