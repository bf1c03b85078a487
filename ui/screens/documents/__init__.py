"""The Your documents page."""
