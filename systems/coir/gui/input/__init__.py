"""Routes touches, gestures and keys to widgets."""
