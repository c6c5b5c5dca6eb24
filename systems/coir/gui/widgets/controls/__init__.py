"""Buttons, toggles, sliders and other controls."""
