"""The screen of Start."""
