"""Immediate delivery of a named event."""
