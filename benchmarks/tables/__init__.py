"""Loading a data table."""
