"""What every transport shares: connections, framing and trust."""
