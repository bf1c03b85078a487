"""What lessons share: predict, compare two runs, run a set, recap."""
