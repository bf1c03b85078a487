"""The agent that a learner writes: its five parts, their checks, and the sandbox they run in."""
