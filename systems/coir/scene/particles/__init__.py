"""Particles: born as arrays, for all emitters at once, and moved by the vertex shader."""
