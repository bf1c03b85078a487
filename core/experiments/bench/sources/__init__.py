"""Gets a list of tools by starting programs, so only `rag-lab tools` uses it, and no page."""
