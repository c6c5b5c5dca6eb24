"""The window and its input on pyglet 2.1 and 1.5."""
