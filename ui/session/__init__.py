"""Who is looking at the page, and what the server remembers of them between clicks."""
