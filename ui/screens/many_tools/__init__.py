"""The Many tools page."""
