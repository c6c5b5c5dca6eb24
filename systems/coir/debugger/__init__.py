"""The overlay: a look into the running game."""
