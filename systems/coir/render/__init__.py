"""Instanced drawing: tables and an atlas in memory, and the one GL renderer that mirrors them."""
