"""Voices, music, buses and cues, on a device that is opened when the first sound plays."""
