"""The demo's battle. It has no peer of its own, and is held against arcade's sprites."""
