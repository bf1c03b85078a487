"""The Tool calling page."""
