"""The commands. Exit status: 0 for success, 1 for a failed run or check, 2 for bad input."""
