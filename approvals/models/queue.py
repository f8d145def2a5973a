"""What people say and attach while a request waits."""
