"""Records all that enters an engine, and plays it again. A run that does neither imports none of this."""
