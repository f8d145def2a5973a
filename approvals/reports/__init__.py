"""What a shop's money did: the table of movements, the month's statement, and the overview."""
