"""Frames that look like a game: trees, sorting, short actions, large worlds and touches."""
