"""A run on screen: its cards, prompt, passages, forks and exports."""
