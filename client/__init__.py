"""Lantern Night, the demo game."""
