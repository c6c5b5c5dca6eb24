"""The framing of sound files. The decoder neither notices a cut file nor measures one that states no length."""
