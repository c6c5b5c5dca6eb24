"""The kinds of node."""
