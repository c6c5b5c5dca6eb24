"""The demo, which has no peer of its own. Its battle is held against arcade's sprites."""
