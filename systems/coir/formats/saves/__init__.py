"""The save file, and the typed data in it."""
