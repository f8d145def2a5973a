"""A checkout after it is made: its link, its renewals, and what its buyer is told."""
