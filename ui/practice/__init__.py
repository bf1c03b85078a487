"""The parts of the practice pages."""
