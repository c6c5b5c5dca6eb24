"""The framing of sound files. The decoder neither notices a cut nor measures a file with no length."""
