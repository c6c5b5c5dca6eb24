"""Log calls, written and filtered."""
