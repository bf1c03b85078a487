"""The ReAct trace page."""
