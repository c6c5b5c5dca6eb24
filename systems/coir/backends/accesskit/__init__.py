"""Gives the accessibility tree to the desktop's screen readers, through AccessKit."""
