"""The list of payees."""

TOOLS = ()
