"""Nodes: small handles on rows of columns, and all that works on those columns at once."""
