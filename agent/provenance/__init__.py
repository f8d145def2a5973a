"""The second reader. In the decider, it holds a planner's write against the operator's own words."""
