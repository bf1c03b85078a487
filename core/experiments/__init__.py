"""The chapter's claims as experiments: which runs to make, and how to grade and count them."""
