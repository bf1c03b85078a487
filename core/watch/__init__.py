"""Follows an agent that someone else built, and lends a notebook the lab's models."""
