"""The columns that hold every node's values."""
