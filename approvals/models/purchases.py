"""What agents' purchases need beyond an action."""
