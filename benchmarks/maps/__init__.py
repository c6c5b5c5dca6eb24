"""Scrolling a large tile map."""
