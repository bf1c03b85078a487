"""Small parts for any page: plain text, charts, and fields that keep what was typed."""
