"""The player's saves."""
