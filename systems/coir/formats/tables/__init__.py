"""Data tables. Each format becomes sheets of cells, and a sheet's columns become values."""
