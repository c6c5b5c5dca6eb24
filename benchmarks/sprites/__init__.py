"""Frames of many small sprites."""
