"""The built-in planner: it turns what the parser read into tool calls, with no model."""
