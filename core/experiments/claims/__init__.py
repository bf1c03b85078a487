"""A module for each claim that a lesson tests."""
