"""Measures and places widgets."""
