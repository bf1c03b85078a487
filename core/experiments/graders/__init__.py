"""Judges replies by rule, with no model."""
