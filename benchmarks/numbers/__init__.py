"""Floating damage numbers."""
