"""Your tools: the bench for a learner's own tool descriptions."""
