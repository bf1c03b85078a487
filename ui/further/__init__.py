"""The pages that go past the chapter."""
