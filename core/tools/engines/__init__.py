"""What the tools run their queries on: SQL, a graph database and tables."""
