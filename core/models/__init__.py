"""Language models: how to reach one, and the built-in one."""
