"""The bench for a learner's own tools: does the model call the right one first?"""
