"""From a file to the passages that match a query: load, chunk, embed, index, search."""
