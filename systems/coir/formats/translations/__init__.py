"""gettext files and plural rules."""
