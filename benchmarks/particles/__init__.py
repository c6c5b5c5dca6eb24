"""Particles: fountains that keep `size` of them alive."""
