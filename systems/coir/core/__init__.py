"""What every layer shares: contracts, errors, lifetimes, declared values and XML reading."""
