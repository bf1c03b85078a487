"""Reads a model's ReAct reply."""
