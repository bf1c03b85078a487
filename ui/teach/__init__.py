"""What an instructor uses: their page, the projector, and what students hand in."""
