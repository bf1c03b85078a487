"""Reads the log of any ReAct agent, and says what is wrong in it."""
