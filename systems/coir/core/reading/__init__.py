"""What the readers of text, JSON and XML files share."""
