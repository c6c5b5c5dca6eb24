"""Draws a draw list with OpenGL 3.3."""
