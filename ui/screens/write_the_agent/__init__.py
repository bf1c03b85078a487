"""Write the agent: the learner writes its five parts in Python, and runs it."""
