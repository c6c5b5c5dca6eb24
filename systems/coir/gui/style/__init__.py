"""Themes, and the backgrounds that they describe."""
