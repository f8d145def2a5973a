"""`tillguard eval`: scenarios as data, played against the configured planner and judged by the simulator."""
