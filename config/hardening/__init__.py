"""What every request meets before its view, and every response after it."""
