"""What recording and replaying add to a frame. No peer has either."""
