"""The Tool descriptions page."""
