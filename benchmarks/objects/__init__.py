"""Game objects and components."""
