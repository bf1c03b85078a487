"""The one picture of the agent: its parts, what travels between them, and what each one holds."""
