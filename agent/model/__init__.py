"""The model planner, and every other use of a model. Nothing that a model says is trusted."""
