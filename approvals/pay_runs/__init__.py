"""A file of payouts: `files` and `workbooks` give its cells, `reading` its rows, `checking` and `sending` an action."""
