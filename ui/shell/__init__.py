"""What every page stands in: navigation, the sidebar, styles and projector mode."""

from ui.shell.layout import main

__all__ = ["main"]
