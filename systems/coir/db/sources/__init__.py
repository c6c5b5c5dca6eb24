"""Where assets come from: folders and zip packs."""
