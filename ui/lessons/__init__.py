"""What the experiment pages are made of."""
