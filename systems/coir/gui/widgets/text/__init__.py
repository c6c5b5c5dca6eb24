"""Widgets that show or edit text."""
