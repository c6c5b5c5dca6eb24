"""Checks the framing of sound files, and repairs headers with a wrong length. A back end decodes them."""
