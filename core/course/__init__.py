"""What is taught, as data: the curriculum, sources, questions, facts and recordings."""
