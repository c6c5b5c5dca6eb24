"""Small messages over loopback, with both ends on the one measured thread."""
