"""A window of buttons, and a long list."""
