"""Ways to get from a question to an answer."""
