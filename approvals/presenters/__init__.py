"""Rows as pages show them: plain data, read in a fixed number of queries."""
