"""Sound on SDL_mixer."""
