"""Tiled maps as nodes."""
