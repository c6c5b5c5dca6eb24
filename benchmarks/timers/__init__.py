"""Many timers."""
