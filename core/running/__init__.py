"""From a question to a run under way: build its RunSpec, start it, stop it or fork it."""
