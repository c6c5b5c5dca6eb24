"""Sound on FMOD."""
