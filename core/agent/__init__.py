"""The shared agent module: the loops, and the callback handler that reports each step."""
