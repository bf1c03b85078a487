"""The data of the one path: a RunSpec, its prompt, and the Run of events that comes of it."""
