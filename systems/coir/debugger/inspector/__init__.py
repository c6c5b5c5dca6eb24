"""The Inspector page's tree, picking and outline."""
