"""File readers. Each turns a file into plain data, or refuses it with an AssetError."""
