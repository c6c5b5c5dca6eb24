"""Input: raw messages in, events in design coordinates out."""
