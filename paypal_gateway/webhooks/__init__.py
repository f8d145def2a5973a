"""Events that PayPal posts to us. Each is verified, noted once, and taken only as a hint of what to read."""
