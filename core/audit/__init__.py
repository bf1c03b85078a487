"""Reads the log of any agent, and says what is wrong in it."""
