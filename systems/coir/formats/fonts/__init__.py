"""BMFont bitmap fonts."""
