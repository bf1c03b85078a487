"""All the help that a small model gets. The agent works without any of it."""
