"""What every other folder needs: paths, texts, errors, downloads and background work."""
