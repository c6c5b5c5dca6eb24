"""One night in the forest. It begins in flow.py."""
